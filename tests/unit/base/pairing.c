#include "gate/base/pairing.h"

#include <criterion/criterion.h>

Test(pairing, equal_keys_pair_in_order_and_once)
{
    g_autoptr(Unpaired) unpaired = unpaired_new();
    unpaired_add(unpaired, "a", "first");
    unpaired_add(unpaired, "b", "other");
    unpaired_add(unpaired, "a", "second");
    unpaired_add(unpaired, NULL, "never");

    cr_assert_str_eq(unpaired_take(unpaired, "a"), "first");
    cr_assert_str_eq(unpaired_take(unpaired, "a"), "second");
    cr_assert_null(unpaired_take(unpaired, "a"));
    cr_assert_null(unpaired_take(unpaired, "c"));
    cr_assert_null(unpaired_take(unpaired, NULL));
}
