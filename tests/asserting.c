// Stands for a unit test: asserting [KEY=VALUE...] IMAGE GOLDEN [IMAGE GOLDEN...]
// The keys are the members of pxi_options, and also `layer` and `locale`. The assertions run at
// once, each on a thread of its own, and a failure prints the library's message.
#include <locale.h>
#include <pixinspect/golden.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pxi_rectangle ignored[8];
static pxi_options options = PXI_OPTIONS(.ignore = ignored);
static const char *layer, *mask, *locale;

static const char *value_of(const char *word, const char *key)
{
    size_t length = strlen(key);
    return strncmp(word, key, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

static bool take_setting(const char *word)
{
    const char *value;
#define NUMBER(member) \
    ((value = value_of(word, #member)) && (options.member = strtod(value, NULL), true))
#define TEXT(name) ((value = value_of(word, #name)) && ((name) = value))
    if ((value = value_of(word, "ignore"))) {
        pxi_rectangle *box = &ignored[options.ignore_count++];
        return sscanf(value, "%u,%u,%u,%u", &box->x, &box->y, &box->width, &box->height) == 4;
    }
    return NUMBER(mode) || NUMBER(tolerance) || NUMBER(max_pixels) || NUMBER(max_pixels_percent) ||
           NUMBER(hard_limit) || NUMBER(has_hard_limit) || NUMBER(ignore_hidden) ||
           NUMBER(max_flip) || NUMBER(pixels_per_degree) || NUMBER(min_ssim) ||
           NUMBER(has_min_ssim) || NUMBER(yiq_threshold) || NUMBER(metrics) ||
           NUMBER(ignore_antialiasing) || NUMBER(no_causes) || NUMBER(ignore_metadata) ||
           TEXT(layer) || TEXT(mask) || TEXT(locale);
}

// Returns NULL for a pass.
static void *assert_pair(void *pair)
{
    char **paths = pair;
    pxi_error error;
    pxi_image *image = pxi_image_open_layer(paths[0], layer, &error);
    bool matched = image && pxi_matches_golden(image, paths[1], &options, &error);
    if (!matched)
        puts(error.message);
    pxi_image_close(image);
    return matched ? NULL : pair;
}

int main(int count, char **words)
{
    int first = 1, started = 0, status = 0;
    while (first < count && take_setting(words[first]))
        first++;
    if (locale && !setlocale(LC_NUMERIC, locale))
        return 2;
    pxi_image *mask_image = mask ? pxi_image_open(mask, NULL) : NULL;
    options.mask = mask_image;
    pthread_t threads[16];
    for (; first + 1 < count && started < 16; first += 2)
        if (pthread_create(&threads[started++], NULL, assert_pair, &words[first]) != 0)
            abort();
    for (void *failed; started > 0 && pthread_join(threads[--started], &failed) == 0;)
        status |= failed != NULL;
    pxi_image_close(mask_image);
    return status;
}
