#include "packaging/describe.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *kind = argc == 2 ? argv[1] : "";
    if (strcmp(kind, "man") == 0) {
        describe_for_man();
    } else if (strcmp(kind, "bash") == 0) {
        describe_for_bash();
    } else if (strcmp(kind, "zsh") == 0) {
        describe_for_zsh();
    } else if (strcmp(kind, "formats") == 0) {
        describe_formats();
    } else {
        fputs("usage: describe man|bash|zsh|formats\n", stderr);
        return 2;
    }
    return fflush(stdout) != 0 || ferror(stdout);
}
