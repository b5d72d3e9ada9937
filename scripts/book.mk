# make verify                 turns the whole book into certificates, and checks them
# make verify VERIFY=1-12     only those starts

.PHONY: verify

verify:
	@scripts/deps.sh build
	@$(MAKE) -j$(JOBS) all
	scripts/book.sh verify $(VERIFY)
