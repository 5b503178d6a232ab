#include "inspector/process/sanitizers.h"

#include "inspector/process/environment.h"
#include "inspector/process/helpers.h"

void sanitizers_prepare(string_list *environment)
{
    environment_prepend(environment, "ASAN_OPTIONS", SANITIZER_ALLOWS_HOOK);
    // LeakSanitizer guesses the extent of a loaded driver's thread-local data, and now and then
    // crashes on a wrong guess. It finds that memory through the loader anyway.
    environment_prepend(environment, "ASAN_OPTIONS", "intercept_tls_get_addr=0");
    char *path = helper_path(HELPER_LEAK_SUPPRESSIONS, NULL);
    if (!path)
        return;
    char quote = strchr(path, '"') ? '\'' : '"';
    char *setting = must_format("print_suppressions=0:suppressions=%c%s%c", quote, path, quote);
    environment_prepend(environment, "LSAN_OPTIONS", setting);
    free(setting);
    free(path);
}
