// Links no GL. `host ROUTE FILE` loads a plugin from its own folder, by the route "lazy" or "now"
// with RTLD_DEEPBIND, or "namespace" with dlmopen, and lets it play.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int whose_function(void);

// The plugin's dependency has one too.
int whose_function(void)
{
    return 'h';
}

int main(int count, char **words)
{
    if (count != 3)
        return 1;
    int binding = strcmp(words[1], "now") == 0 ? RTLD_NOW : RTLD_LAZY;
    void *plugin = strcmp(words[1], "namespace") == 0 ? dlmopen(LM_ID_NEWLM, words[2], binding)
                                                      : dlopen(words[2], binding | RTLD_DEEPBIND);
    const char *error = dlerror();
    if (!plugin || error)
        return fprintf(stderr, "%s\n", error) > 0;
    return ((int (*)(void))dlsym(plugin, "play"))();
}
