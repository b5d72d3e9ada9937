# For planted.bats: a solver whose move generator drops the kind of move that $PLANTED names.
PLANTED_KIND := !curve->new_spot ? "bare" : !curve->split ? "join" : \
    curve->from == curve->to ? "loop" : "chord"

build/plain/planted/movegen.c: common/game/movegen/movegen.c tests/cli/planted.mk
	@mkdir -p $(@D)
	$(call say,GEN) sed '/^static bool visit_curve(/,/^}/s/^    const Curve \*curve = .*/& \
	    if (strcmp(getenv("PLANTED"), $(PLANTED_KIND)) == 0) return true;/' $< >$@
	@grep -q PLANTED $@ || { echo "the place to plant a bug has gone from $<" >&2; exit 1; }

build/plain/planted/movegen.o: build/plain/planted/movegen.c build/plain/common/game/movegen/movegen.o
	$(call say,CC) $(call compile,plain) -c $< -o $@

build/plain/planted/sprouts: build/plain/planted/movegen.o build/plain/solver/cli/main.o \
    build/plain/libsprouts.a
	$(call say,LINK) $(call link,plain) $(MPI_LIBS) $(CORE_LIBS)
