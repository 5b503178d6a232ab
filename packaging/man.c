#include "inspector/cli/command.h"
#include "packaging/describe.h"

// Prints each line after `prefix`, as text and never as a troff request.
static void print_text(const char *prefix, const char *text)
{
    for (bool line_start = true; *text; line_start = *text++ == '\n') {
        if (line_start)
            printf("\\&%s", prefix);
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void print_option(const option *row)
{
    fputs(".TP\n", stdout);
    if (row->letter)
        printf("\\fB\\-%c\\fR, ", row->letter);
    print_text("\\fB\\-\\-", row->name);
    print_text("\\fR \\fI", row->value_name ? row->value_name : "");
    fputs("\\fR\n", stdout);
    print_text("", row->help);
    if (row->fallback)
        printf(" (default: %s)", row->fallback);
    puts(row->repeatable ? " (repeatable)" : "");
}

static void print_command(const command *shown)
{
    char prefix[64];
    snprintf(prefix, sizeof prefix, "\\fBpixinspect %s\\fR ", shown->name);
    printf(".SS %s: ", shown->name);
    print_text("", shown->summary);
    fputs("\n.nf\n", stdout);
    print_text(prefix, shown->usage);
    fputs("\n.fi\n", stdout);
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (option_table[id].groups & shown->option_groups)
            print_option(&option_table[id]);
    fputs(".PP\nExample:\n.EX\n", stdout);
    print_text("  ", shown->example);
    fputs("\n.EE\n", stdout);
}

void describe_for_man(void)
{
    puts(".TH PIXINSPECT 1 \"\" \"pixinspect " PXI_VERSION "\"\n.ad l\n.nh\n"
         ".SH NAME\npixinspect \\- capture rendered frames and compare them with golden images\n"
         ".SH SYNOPSIS\n.B pixinspect\n.I COMMAND\n.RI [ OPTION ...]\n.br\n"
         ".B pixinspect \\-\\-version\n"
         ".SH DESCRIPTION\npixinspect captures frames from unmodified OpenGL and Vulkan programs, "
         "compares them with golden images, and says which pixels differ, by how much, why, and "
         "which call wrote them.\nPixel 0,0 is the top-left one, and frames count from 0.\n"
         "A pixel's delta is its largest channel difference, in 8-bit steps at any depth.\n"
         ".SH OPTIONS\nEvery command takes these.");
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (option_table[id].groups & GROUP_GENERAL)
            print_option(&option_table[id]);
    puts(".SH COMMANDS");
    for (size_t index = 0; command_at(index); index++)
        print_command(command_at(index));
    puts(".SH EXIT STATUS\n.TP\n0\nPassed.\n.TP\n1\nA check failed.\n"
         ".TP\n2\nThe check could not be made. This wins over 1.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
         ".TP\n.B PIXINSPECT_CPU\nLimits the vector kernels to plain, sse2, avx2 or neon.\n"
         ".SH SEE ALSO\nThe manual, in share/doc/pixinspect under the installation's prefix.");
}
