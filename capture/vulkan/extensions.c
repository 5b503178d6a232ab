#include "capture/vulkan/extensions.h"

VkExtensionProperties *extensions_of_driver(VkPhysicalDevice physical, uint32_t *count)
{
    const struct layer_instance *instance = layer_instance_of(physical);
    bool was_alone = layer_acting_alone;
    layer_acting_alone = true;
    *count = 0;
    instance->EnumerateDeviceExtensionProperties(physical, NULL, count, NULL);
    VkExtensionProperties *list = calloc((size_t)*count + 1, sizeof *list);
    if (!list || instance->EnumerateDeviceExtensionProperties(physical, NULL, count, list) < 0)
        *count = 0;
    layer_acting_alone = was_alone;
    return list;
}

bool extensions_driver_has(VkPhysicalDevice physical, const char *name)
{
    uint32_t count;
    VkExtensionProperties *list = extensions_of_driver(physical, &count);
    while (count > 0 && strcmp(list[count - 1].extensionName, name) != 0)
        count--;
    free(list);
    return count > 0;
}

const char **extensions_extend(const char *const *names, uint32_t *count, const char *const *added)
{
    size_t more = 0;
    while (added[more])
        more++;
    const char **all = calloc(*count + more + 1, sizeof *all);
    for (uint32_t i = 0; all && i < *count; i++)
        all[i] = names[i];
    for (; all && *added; added++) {
        uint32_t place = 0;
        while (place < *count && strcmp(all[place], *added) != 0)
            place++;
        if (place == *count)
            all[(*count)++] = *added;
    }
    return all;
}
