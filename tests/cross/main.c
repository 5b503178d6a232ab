#include "tests/cross/check.h"

#include "base/cpu.h"

#include <stdio.h>

void add_tests(TCase *tests);

int main(void)
{
    TCase tests = {0};
    add_tests(&tests);
    printf("%s: %d passed, 0 failed\n", pxi_tier_name(pxi_tier_in_use()), tests.runs);
    return pxi_tier_in_use() == PXI_TIER_NEON && tests.runs > 0 ? 0 : 1;
}
