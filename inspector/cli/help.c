#include "inspector/cli/help.h"

#include "image/image.h"

#define HELP_COLUMN 30
#define PAGE_WIDTH 100

static void print_lines(FILE *stream, const char *prefix, const char *name, const char *lines)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        fprintf(stream, "%s%s %.*s\n", prefix, name, length, lines);
        lines += length + (lines[length] != '\0');
    }
}

// Continues a line that has reached `column`, and returns the column at which it stops.
static int print_wrapped(FILE *stream, int column, const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > PAGE_WIDTH)
            column = fprintf(stream, "\n%*s", HELP_COLUMN, "") - 1;
        column += fprintf(stream, " %.*s", length, text);
        text += length + (text[length] != '\0');
    }
    return column;
}

static void print_option(FILE *stream, const option *row)
{
    int column = row->letter ? fprintf(stream, "  -%c, ", row->letter) : fprintf(stream, "      ");
    column += fprintf(stream, "--%s %s", row->name, or_empty(row->value_name));
    if (column > HELP_COLUMN)
        column = fprintf(stream, "\n") - 1;
    fprintf(stream, "%*s", HELP_COLUMN - column, "");
    column = print_wrapped(stream, HELP_COLUMN, row->help);
    if (row->fallback) {
        char note[128];
        snprintf(note, sizeof note, "(default: %s)", row->fallback);
        column = print_wrapped(stream, column, note);
    }
    if (row->repeatable)
        print_wrapped(stream, column, "(repeatable)");
    fputc('\n', stream);
}

void help_print_command(FILE *stream, const command *chosen)
{
    fprintf(stream, "pixinspect %s: %s\n\nUsage:\n", chosen->name, chosen->summary);
    print_lines(stream, "  pixinspect ", chosen->name, chosen->usage);
    fputs("\nOptions:\n", stream);
    for (int general = 0; general <= 1; general++)
        for (option_id id = 0; id < OPTION_TOTAL; id++)
            if (command_takes(chosen, id) && (option_table[id].groups == GROUP_GENERAL) == general)
                print_option(stream, &option_table[id]);
    fputs("\nExample:\n", stream);
    print_lines(stream, " ", "", chosen->example);
}

void help_print_overview(FILE *stream)
{
    fputs("pixinspect: capture rendered frames and compare them with golden images\n\n"
          "Usage:\n  pixinspect COMMAND [OPTION...]\n  pixinspect COMMAND --help\n"
          "  pixinspect --version\n\nCommands:\n",
          stream);
    const command *listed;
    for (size_t index = 0; (listed = command_at(index)); index++)
        fprintf(stream, "  %-10s %s\n", listed->name, listed->summary);
    fputs("\nExit status: 0 passed, 1 a check failed, 2 the check could not be made.\n", stream);
}

void help_print_version(void)
{
    printf("pixinspect %s\nReads", pxi_version());
    const pxi_file_type *type;
    const char *separator = " ";
    for (size_t index = 0; (type = pxi_file_type_at(index)); index++)
        if (type->codec && !type->codec->absence) {
            printf("%s%s", separator, type->name);
            separator = ", ";
        }
    putchar('\n');
    for (size_t index = 0; (type = pxi_file_type_at(index)); index++)
        if (type->codec && type->codec->absence)
            printf("%s is off: %s\n", type->name, type->codec->absence);
}
