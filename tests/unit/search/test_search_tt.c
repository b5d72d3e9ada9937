/* The table of facts, and the proof numbers that make the frontier. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "search/tt/pn_table.h"
#include "search/tt/tt.h"
#include "support/games.h"

enum { THREADS = 4, THREAD_KEYS = 60000 };

/* Every third key is too long to fit a tt_key whole, and differs only at its end. */
static TtKey tt_key_number(uint32_t number) {
    uint8_t bytes[40] = {1};
    size_t size = number % 3 ? 8 : sizeof bytes;
    memcpy(bytes + size - sizeof number, &number, sizeof number);
    return tt_key_of((Key){bytes, size});
}

static Fact fact_number(uint32_t number, uint8_t cost) {
    return (Fact){.exact = true, .nimber = (uint8_t)(hash_mix(number) % 31), .cost = cost};
}

static FactMerge put(Tt *table, uint32_t number, Fact fact) {
    TtKey tt_key = tt_key_number(number);
    return tt_merge(table, &tt_key, tt_key_hash(&tt_key), &fact);
}

static Fact get(const Tt *table, uint32_t number) {
    TtKey tt_key = tt_key_number(number);
    return tt_get(table, &tt_key, tt_key_hash(&tt_key));
}

static void merges_facts_and_refuses_contradictions(void **state) {
    (void)state;
    void *memory = alloc_map(TT_BYTES_MIN);
    Tt *table = tt_format(memory, TT_BYTES_MIN);
    assert_int_equal(put(table, 1, (Fact){.excluded = 1}), FACT_GREW);
    assert_int_equal(put(table, 1, (Fact){.excluded = 4}), FACT_GREW);
    assert_int_equal(put(table, 1, (Fact){.excluded = 5}), FACT_SAME);
    assert_int_equal(put(table, 1, (Fact){.exact = true, .nimber = 2}), FACT_CONTRADICTS);
    assert_int_equal(get(table, 1).excluded, 5);
    assert_int_equal(put(table, 1, (Fact){.exact = true, .nimber = 1}), FACT_GREW);
    assert_int_equal(put(table, 1, (Fact){.excluded = 2}), FACT_CONTRADICTS);
    assert_int_equal(get(table, 1).nimber, 1);
    assert_true(fact_is_empty(get(table, 2)));
    alloc_unmap(memory, TT_BYTES_MIN);
}

static void a_full_table_keeps_the_costly_facts(void **state) {
    (void)state;
    void *memory = alloc_map(TT_BYTES_MIN);
    Tt *table = tt_format(memory, TT_BYTES_MIN);
    for (uint32_t i = 0; i < 200000; i++)
        (void)put(table, i, fact_number(i, i < 1000 ? 20 : 1));
    for (uint32_t i = 0; i < 200000; i++) {
        Fact fact = get(table, i);
        assert_true(fact.exact || i >= 1000);
        assert_true(!fact.exact || fact.nimber == fact_number(i, 0).nimber);
    }
    alloc_unmap(memory, TT_BYTES_MIN);
}

typedef struct {
    Tt *table;
    uint32_t first;
    unsigned wrong;
} Writer;

static void *write_and_read(void *context) {
    Writer *writer = context;
    for (uint32_t i = 0; i < THREAD_KEYS; i++) {
        uint32_t own = writer->first + i;
        uint32_t other = (own + THREAD_KEYS) % (THREADS * THREAD_KEYS);
        writer->wrong += put(writer->table, own, fact_number(own, 1)) != FACT_GREW;
        Fact fact = get(writer->table, other);
        writer->wrong += fact.exact && fact.nimber != fact_number(other, 0).nimber;
    }
    return NULL;
}

static void threads_share_a_table_while_it_grows(void **state) {
    (void)state;
    size_t bytes = 64 << 20;
    void *memory = alloc_map(bytes);
    Tt *table = tt_format(memory, bytes);
    pthread_t threads[THREADS];
    Writer writers[THREADS];
    for (uint32_t t = 0; t < THREADS; t++) {
        writers[t] = (Writer){tt_attach(memory), t * THREAD_KEYS, 0};
        assert_int_equal(pthread_create(&threads[t], NULL, write_and_read, &writers[t]), 0);
    }
    for (unsigned t = 0; t < THREADS; t++) {
        assert_int_equal(pthread_join(threads[t], NULL), 0);
        assert_int_equal(writers[t].wrong, 0);
    }
    unsigned kept = 0;
    for (uint32_t i = 0; i < THREADS * THREAD_KEYS; i++)
        kept += get(table, i).exact && get(table, i).nimber == fact_number(i, 0).nimber;
    assert_in_range(kept, THREADS * THREAD_KEYS / 100 * 99, THREADS * THREAD_KEYS);
    alloc_unmap(memory, bytes);
}

/* Its entries grow by several huge pages at a time, under the other mapping's feet. */
static void a_second_mapping_sees_all_that_a_growing_table_holds(void **state) {
    (void)state;
    size_t bytes = (64 << 20) + 4096;
    int file = memfd_create("table", 0);
    assert_int_equal(ftruncate(file, (off_t)bytes), 0);
    void *first = alloc_map_shared(file, bytes);
    void *second = alloc_map_shared(file, bytes);
    assert_true(first && second);
    assert_int_equal((uintptr_t)first % (2 << 20), 0);
    Tt *table = tt_format(first, bytes);
    unsigned kept = 0;
    for (uint32_t i = 0; i < 5 * THREAD_KEYS; i++) {
        (void)put(table, i, fact_number(i, 1));
        Fact fact = get(tt_attach(second), i / 2);
        kept += fact.exact && fact.nimber == fact_number(i / 2, 0).nimber;
    }
    assert_in_range(kept, 5 * THREAD_KEYS / 100 * 99, 5 * THREAD_KEYS);
    alloc_unmap(first, bytes);
    alloc_unmap(second, bytes);
    assert_int_equal(close(file), 0);
    assert_null(alloc_map_shared(file, bytes));
}

static void freeze(int signal) {
    (void)signal;
    (void)raise(SIGSTOP);
    _exit(0);
}

/* Forks a writer that stops for good at its first write to the table's memory from `from` on. */
static pid_t frozen_writer(Tt *table, size_t bytes, size_t from) {
    pid_t writer = fork();
    if (!writer) {
        (void)signal(SIGSEGV, freeze);
        (void)mprotect((char *)table + from, bytes - from, PROT_READ);
        for (uint32_t i = 0;; i++)
            (void)put(table, i, fact_number(i, 1));
    }
    int status;
    assert_int_equal(waitpid(writer, &status, WUNTRACED), writer);
    assert_true(WIFSTOPPED(status));
    return writer;
}

/* Returns how many of its keys the table then holds. */
static unsigned write_beside_frozen(size_t from) {
    size_t bytes = 16 << 20;
    Tt *table = tt_format(
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), bytes);
    pid_t writer = frozen_writer(table, bytes, from);
    for (uint32_t i = 0; i < THREAD_KEYS; i++)
        assert_int_not_equal(put(table, i, fact_number(i, 1)), FACT_CONTRADICTS);
    unsigned kept = 0;
    for (uint32_t i = 0; i < THREAD_KEYS; i++) {
        Fact fact = get(table, i);
        assert_true(!fact.exact || fact.nimber == fact_number(i, 0).nimber);
        kept += fact.exact;
    }
    assert_int_equal(kill(writer, SIGKILL), 0);
    assert_int_equal(waitpid(writer, NULL, 0), writer);
    assert_int_equal(munmap(table, bytes), 0);
    return kept;
}

/* The heads of a table of 16 MiB end before its 576th KiB, and its first entries before the
 * 1,088th. */
static void a_frozen_writer_hangs_no_other(void **state) {
    (void)state;
    unsigned beside_a_locked_bucket = write_beside_frozen(576 << 10);
    assert_in_range(beside_a_locked_bucket, THREAD_KEYS / 100 * 98, THREAD_KEYS - 1);
    unsigned in_a_doubling = write_beside_frozen(1088 << 10);
    assert_int_equal(in_a_doubling, 0);
}

static void the_frontier_keeps_the_costliest_numbers(void **state) {
    (void)state;
    PnTable saved = pn_table_create(NULL, 1 << 20);
    for (uint64_t i = 1; i <= 200; i++)
        pn_table_set(&saved, hash_pair(i, 0), 1, (ProofNumbers){(float)i, 2}, (uint8_t)i);
    uint8_t bytes[50 * sizeof(PnEntry)];
    assert_int_equal(pn_table_save(&saved, bytes, sizeof bytes), sizeof bytes);
    PnTable loaded = pn_table_create(NULL, 1 << 20);
    pn_table_load(&loaded, bytes, sizeof bytes);
    for (uint64_t i = 1; i <= 200; i++) {
        const ProofNumbers *proof = pn_table_get(&loaded, hash_pair(i, 0), 1);
        assert_int_equal(proof ? (uint64_t)proof->win : 0, i > 150 ? i : 0);
        assert_null(pn_table_get(&loaded, hash_pair(i, 0), 0));
    }
    size_t count = loaded.head->count;
    memset(bytes, 0xFF, sizeof bytes);
    pn_table_load(&loaded, bytes, sizeof bytes);
    assert_int_equal(loaded.head->count, count);
    pn_table_destroy(&saved);
    pn_table_destroy(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merges_facts_and_refuses_contradictions),
        cmocka_unit_test(a_full_table_keeps_the_costly_facts),
        cmocka_unit_test(threads_share_a_table_while_it_grows),
        cmocka_unit_test(a_second_mapping_sees_all_that_a_growing_table_holds),
        cmocka_unit_test(a_frozen_writer_hangs_no_other),
        cmocka_unit_test(the_frontier_keeps_the_costliest_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
