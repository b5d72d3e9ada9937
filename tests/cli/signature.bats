#!/usr/bin/env bats
# The number of expansions of `bench` identifies the search. A commit that changes one says so.

load helpers

@test "the search of normal play has its signature" {
    expect 0 sprouts bench --json
    assert_json .expansions 31525
}

@test "the search of misere play has its signature" {
    expect 0 sprouts bench --rules misere --json
    assert_json .expansions 2347
}
