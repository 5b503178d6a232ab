#include "capture/vulkan/blame/dump.h"

#include "capture/vulkan/blame/inputs.h"
#include "capture/vulkan/blame/shader_state.h"

static void send_file(struct blame_text *text, struct capture_outgoing record)
{
    const char *description = blame_text_end(text);
    record.type = BLAME_RECORD_DUMP;
    record.strings = &description;
    record.string_count = 1;
    hook_send(&record);
    free(text->data);
}

static void send_plane(struct run *run, const char *role, const char *stem, const struct site *site)
{
    const struct plane *plane = site->plane;
    struct capture_image layout = {0};
    void *pixels = read_plane(run, site, &layout);
    char name[96];
    int length =
        snprintf(name, sizeof name, plane->level ? "%.48s.level-%u" : "%.48s", stem, plane->level);
    if (image_layer_count(&plane->image, plane->level) > 1)
        snprintf(name + length, sizeof name - (size_t)length, ".layer-%u", plane->layer);
    struct blame_text text;
    blame_text_begin(&text);
    blame_put_text(&text, "role", role);
    blame_put_text(&text, "file", name);
    plane_put(&text, plane);
    send_file(&text, (struct capture_outgoing){.image = layout, .pixels = pixels});
    free(pixels);
}

static void send_sources(struct run *run, const struct call *call)
{
    const struct region *regions = call->regions.items;
    for (size_t i = 0; i < call->regions.count; i++) {
        bool is_new = regions[i].source.plane;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_new &= regions[earlier].source.plane != regions[i].source.plane;
        for (size_t k = 0; is_new && k < call->targets.count; k++) {
            char stem[32];
            snprintf(stem, sizeof stem, "source-%s", call->targets.items[k].slot);
            if (call->targets.items[k].site.plane == regions[i].target)
                send_plane(run, "source", stem, &regions[i].source);
        }
    }
}

static void send_input(struct run *run, const struct input *input)
{
    char stem[64];
    snprintf(stem, sizeof stem,
             input->binding->count > 1 ? "set-%u-binding-%u-element-%u" : "set-%u-binding-%u",
             input->variable->set, input->variable->binding, input->element);
    struct site site;
    for (uint32_t i = 0; (site = input_site(run, input, i)).plane; i++)
        send_plane(run, "texture", stem, &site);
}

static void send_shaders(const struct pipeline *pipeline)
{
    for (int stage = 0, number = 0; stage < MAX_STAGES; stage++) {
        const struct shader *shader = &pipeline->shaders[stage];
        if (!shader->info.stage)
            continue;
        char name[32];
        snprintf(name, sizeof name, "shader-%d.%s.spv", number++, stage_names[stage].extension);
        struct blame_text text;
        blame_text_begin(&text);
        blame_put_text(&text, "role", "shader");
        blame_put_text(&text, "file", name);
        blame_put_text(&text, "object", pipeline->kind);
        object_put(&text, pipeline);
        blame_put_text(&text, "stage", stage_names[stage].stage);
        size_t size = shader->code.count * sizeof *shader->code.words;
        send_file(&text,
                  (struct capture_outgoing){.body = shader->code.words,
                                            .body_size = size <= CAPTURE_MAX_BODY ? size : 0});
    }
}

void dump_call(struct run *run, struct call *call)
{
    for (size_t i = 0; i < call->targets.count; i++)
        send_plane(run, "target", call->targets.items[i].slot, &call->targets.items[i].site);
    send_sources(run, call);
    for (size_t i = 0; i < call->inputs.count; i++)
        if (call->inputs.items[i].site.plane)
            send_input(run, &call->inputs.items[i]);
    if (inputs_pipeline(call))
        send_shaders(inputs_pipeline(call));
}
