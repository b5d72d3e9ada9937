/* What is believed of keys while a proof is built: the facts of the book, the store and the engine.
 * They only suggest reasons, so a false one cannot get into the proof. */
#ifndef SPROUTS_CERTIFY_GUIDE_H
#define SPROUTS_CERTIFY_GUIDE_H

#include "certify/proof.h"

enum { NO_NIMBER = -1 };

/* Reads this store from now on, with all that it now holds. It may be NULL. */
bool guide_use_store(Proof *proof, Store *store);

/* Prepares for more lookups. No thread may be running. */
bool guide_tend(Proof *proof);

/* Believes a nimber from now on. No thread may be running. */
void guide_add(Proof *proof, Key key, unsigned nimber);

/* A FactLookup on a Proof. Any thread may call this and the next. */
Fact guide_fact(void *context, Key key);

/* A key's nimber or NO_NIMBER, which is far quicker. */
int guide_nimber(Proof *proof, Key key);

#endif
