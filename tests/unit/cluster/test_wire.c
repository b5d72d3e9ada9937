#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "cluster/net/children.h"

static const uint8_t BYTES[KEY_SIZE_MAX] = {7, 0, 255, 3};

static const Fact FACTS[] = {{.exact = true, .nimber = 31, .cost = 64},
                             {.exact = true},
                             {.excluded = 0x80000005U, .cost = 1}};
enum { FACT_COUNT = sizeof FACTS / sizeof *FACTS };

static Key key_of(size_t i) {
    return (Key){BYTES, i == 1 ? KEY_SIZE_MAX : i + 1};
}

static size_t read_back(Bytes input) {
    size_t count = 0;
    Key key;
    for (Fact fact; wire_get_fact(&input, &key, &fact); count++) {
        assert_true(count < FACT_COUNT);
        assert_true(key_equal(key, key_of(count)));
        assert_int_equal(fact.exact, FACTS[count].exact);
        assert_int_equal(fact.nimber, FACTS[count].nimber);
        assert_int_equal(fact.excluded, FACTS[count].excluded);
        assert_int_equal(fact.cost, FACTS[count].cost);
    }
    return count;
}

static void facts_come_back_whole_or_not_at_all(void **state) {
    (void)state;
    Buffer buffer = {0};
    for (size_t i = 0; i < FACT_COUNT; i++)
        wire_put_fact(&buffer, key_of(i), FACTS[i]);
    assert_int_equal(read_back(buffer_bytes(&buffer)), FACT_COUNT);
    for (size_t size = 0; size < buffer.size; size++)
        assert_true(read_back((Bytes){buffer.bytes, size}) < FACT_COUNT);
    free(buffer.bytes);
}

static void too_many_children_are_cut_to_the_most_promising(void **state) {
    (void)state;
    enum { COUNT = 100 };
    Children children = {0};
    const Key keys[] = {key_of(0), key_of(1)};
    for (unsigned i = 0; i < COUNT; i++)
        children_add(&children, &(Child){keys, 2, i % 4, {1, (float)(COUNT - i)}, (float)i});
    assert_false(children_fit(&children));
    Buffer buffer = {0};
    children_pack(&children, &buffer);
    assert_true(buffer.size + sizeof(JobResult) <= MESSAGE_SIZE_MAX);

    unsigned count = 0;
    ChildHead head;
    Bytes packed;
    for (Bytes left = buffer_bytes(&buffer); children_next(&left, &head, &packed);) {
        assert_int_equal((unsigned)head.proof.loss, ++count);
        assert_int_equal(head.heap, (COUNT - count) % 4);
        assert_int_equal((unsigned)head.work, COUNT - count);
        assert_true(key_equal(wire_get_key(&packed), keys[0]));
        assert_true(key_equal(wire_get_key(&packed), keys[1]));
        assert_int_equal(packed.size, 0);
    }
    assert_int_equal(count, 31);
    children_free(&children);
    free(buffer.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facts_come_back_whole_or_not_at_all),
        cmocka_unit_test(too_many_children_are_cut_to_the_most_promising),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
