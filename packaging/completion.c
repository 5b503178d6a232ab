#include "diff/modes.h"
#include "inspector/cli/command.h"
#include "packaging/describe.h"

#include <string.h>

static bool has_choices(option_id id)
{
    return id == OPTION_MODE || option_table[id].type == TYPE_CHOICE;
}

static void print_choices(option_id id)
{
    for (pxi_mode mode = 0; id == OPTION_MODE && pxi_mode_at(mode); mode++)
        printf("%s%s", mode ? " " : "", pxi_mode_at(mode)->name);
    for (const char *text = option_table[id].value_name; id != OPTION_MODE && *text; text++)
        putchar(*text == '|' ? ' ' : *text);
}

static void print_bash_cases(const command *shown)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        if (!command_takes(shown, id) || !has_choices(id))
            continue;
        printf("    %s:--%s:*) words='", shown->name, option_table[id].name);
        print_choices(id);
        puts("' ;;");
    }
    printf("    %s:*:-*) words='", shown->name);
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (command_takes(shown, id))
            printf(" --%s", option_table[id].name);
    puts("' ;;");
}

void describe_for_bash(void)
{
    puts(
        "# bash completion for pixinspect\n"
        "_pixinspect() {\n"
        "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words\n"
        "    local command=${COMP_WORDS[1]}\n"
        "    [[ $COMP_CWORD -eq 1 || $command == help ]] && command=none\n"
        "    [[ \" ${COMP_WORDS[*]:1:COMP_CWORD-1} \" == *' -- '* ]] && command=program\n"
        "    case $command:$previous:$current in\n"
        "    program:--:*) mapfile -t COMPREPLY < <(compgen -c -- \"$current\"); return ;;");
    for (size_t index = 0; command_at(index); index++)
        print_bash_cases(command_at(index));
    printf("    none:*) words='--help --version");
    for (size_t index = 0; command_at(index); index++)
        printf(" %s", command_at(index)->name);
    puts("' ;;\n"
         "    *) return ;;\n"
         "    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
         "}\n"
         "complete -o default -F _pixinspect pixinspect");
}

// For the inside of single quotes, where _arguments gives brackets and colons a meaning.
static void print_zsh_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf(strchr("[]:\\", *text) ? "\\%c" : "%c", *text);
    }
}

static void print_zsh_option(option_id id, const char *dashes, const char *name)
{
    const option *row = &option_table[id];
    printf("        '%s%s%s[", row->repeatable ? "*" : "", dashes, name);
    print_zsh_text(row->help);
    putchar(']');
    if (row->type != TYPE_FLAG) {
        putchar(':');
        print_zsh_text(row->value_name);
        fputs(has_choices(id) ? ":(" : row->type == TYPE_PATH ? ":_files" : ": ", stdout);
    }
    if (has_choices(id)) {
        print_choices(id);
        putchar(')');
    }
    puts("' \\");
}

void describe_for_zsh(void)
{
    puts("#compdef pixinspect\nif (( CURRENT == 2 )); then\n    local -a subcommands=(");
    for (size_t index = 0; command_at(index); index++) {
        printf("        '%s:", command_at(index)->name);
        print_zsh_text(command_at(index)->summary);
        puts("'");
    }
    puts("    )\n    _describe command subcommands\n    return\nfi\n"
         "shift words\n(( CURRENT-- ))\ncase $words[1] in");
    for (size_t index = 0; command_at(index); index++) {
        printf("%s)\n    _arguments -S \\\n", command_at(index)->name);
        for (option_id id = 0; id < OPTION_TOTAL; id++) {
            if (!command_takes(command_at(index), id))
                continue;
            print_zsh_option(id, "--", option_table[id].name);
            if (option_table[id].letter)
                print_zsh_option(id, "-", (char[]){option_table[id].letter, '\0'});
        }
        puts("        '*:file:_files' ;;");
    }
    puts("esac");
}
