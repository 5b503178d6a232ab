// What a listing of a folder finds, and what it says that it passed over.
#include "tests/unit/support.h"

#include "base/file.h"
#include "base/size.h"
#include "golden/files.h"

START_TEST(every_file_is_listed_or_left_out_except_litter)
{
    static const char *const files[] = {"top/b.dds",       "top/z.log",   "top/in/notes",
                                        "top/in/._b.png",  "top/a.svg",   "top/.pixinspect-12",
                                        "top/.git/config", "top/in/c.JXL"};
    for (size_t index = 0; index < PXI_COUNT(files); index++)
        ck_assert(pxi_make_parent_directories(files[index], NULL) &&
                  pxi_write_file(files[index], "text", 4, NULL));
    pxi_paths images = {0}, others = {0};
    ck_assert(pxi_list_files("top", &(pxi_listing){.left_out = &others}, &images, NULL));
    ck_assert_uint_eq(images.count, 2);
    ck_assert_str_eq(images.items[0], "b.dds");
    ck_assert_str_eq(images.items[1], "in/c.JXL");
    ck_assert_uint_eq(others.count, 3);
    ck_assert_str_eq(others.items[0], "a.svg");
    ck_assert_str_eq(others.items[1], "in/notes");
    ck_assert_str_eq(others.items[2], "z.log");
    pxi_paths_release(&images);
    pxi_paths_release(&others);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_file_is_listed_or_left_out_except_litter);
}
