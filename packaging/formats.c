#include "image/image.h"
#include "packaging/describe.h"

#include "base/size.h"

static void print_extensions(const char *const *list, size_t count)
{
    for (size_t index = 0; index < count && list[index]; index++)
        printf(" `%s`", list[index]);
}

static void print_rows(bool readable)
{
    const pxi_file_type *type;
    for (size_t index = 0; (type = pxi_file_type_at(index)); index++) {
        if ((type->codec != NULL) != readable)
            continue;
        printf("| %s |", type->name);
        print_extensions(type->extensions, PXI_COUNT(type->extensions));
        print_extensions(type->rare_extensions, PXI_COUNT(type->rare_extensions));
        if (!readable)
            printf(" | %s | `%s`", type->conversion.tool, type->conversion.command);
        puts(" |");
    }
}

void describe_formats(void)
{
    puts("| Format | Extensions |\n|---|---|");
    print_rows(true);
    puts("\n| Format | Extensions | Tool | Command |\n|---|---|---|---|");
    print_rows(false);
}
