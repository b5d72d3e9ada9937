/* Finding records in a data file where no path may lead to them any more. */
#ifndef SPROUTS_STORE_LMDB_SALVAGE_H
#define SPROUTS_STORE_LMDB_SALVAGE_H

#include "store/format/record_codec.h"

/* Gets the key and payload of a sound record, which are valid during the call. */
typedef bool SalvageVisitor(void *context, Table table, Entry entry, Error *error);

/* Visits every sound record of the tables from `first` on, anywhere in the file, those of earlier
 * commits included. */
bool salvage_each(int file, Table first, SalvageVisitor *visit, void *context, Error *error);

#endif
