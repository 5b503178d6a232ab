#include "capture/vulkan/blame/inputs.h"

enum {
    LONGEST_ARRAY_LISTED = 16
};

const struct pipeline *inputs_pipeline(const struct call *call)
{
    return call->bound ? call->bound->pipelines[!call_is_draw(call)] : NULL;
}

void input_name(const struct input *input, char name[INPUT_NAME_SIZE])
{
    const struct shader_variable *variable = input->variable;
    int length = *variable->name ? snprintf(name, INPUT_NAME_SIZE, "%.200s", variable->name)
                                 : snprintf(name, INPUT_NAME_SIZE, "set%u_binding%u", variable->set,
                                            variable->binding);
    if (input->binding->count > 1)
        snprintf(name + length, INPUT_NAME_SIZE - (size_t)length, "[%u]", input->element);
}

// The first plane of the view that the frame has drawn, from `start` on. Or NULL.
static struct plane *drawn_plane(const struct view *view, struct plane *start)
{
    for (struct plane *plane = view ? start : NULL; plane; plane = plane->next)
        if (plane->is_drawn && plane_is_within(plane, view->image, &view->range))
            return plane;
    return NULL;
}

struct site input_site(struct run *run, const struct input *input, uint32_t index)
{
    const VkImageSubresourceRange *range = &input->view->range;
    const struct image *image = OBJECT_FIND(run->device, IMAGE, input->view->image);
    if (!input->is_listed || !image)
        return index == 0 ? input->site : (struct site){0};
    VkImageLayout layout = input->descriptor.image.imageLayout;
    struct site site = {NULL, {layout, layout}};
    uint32_t levels = input->variable->writable ? 1 : range->levelCount;
    for (uint32_t i = 0; !site.plane && i < levels && range->baseMipLevel + i < image->levels;
         i++) {
        uint32_t level = range->baseMipLevel + i;
        uint32_t layers = image_layer_count(image, level) - range->baseArrayLayer;
        layers = image->is_volume || layers < range->layerCount ? layers : range->layerCount;
        if (index < layers)
            site.plane =
                plane_find(run->device, input->view->image, range->aspectMask & -range->aspectMask,
                           level, range->baseArrayLayer + index);
        index -= layers;
    }
    if (site.plane && run->pass.is_active)
        pass_correct_layouts(run, &site);
    return site;
}

static void add_stored_image(struct run *run, struct call *call, const struct input *input)
{
    struct target target = {0};
    snprintf(target.slot, sizeof target.slot, "image%u.%u", input->variable->set % 100,
             input->variable->binding % 10000);
    for (uint32_t layer = 0; (target.site = input_site(run, input, layer)).plane; layer++) {
        target.before = target.site;
        call_add_target(call, target);
    }
}

static void add_input(struct run *run, struct call *call, struct input input,
                      const struct bound_set *bound)
{
    const struct binding *binding = input.binding;
    input.descriptor = bound->set->descriptors[binding->first + input.element];
    if (binding->samplers)
        input.descriptor.image.sampler = binding->samplers[input.element];
    if (bound->offsets && descriptor_is_dynamic(binding->type))
        input.descriptor.buffer.offset += bound->offsets[binding->first_dynamic + input.element];
    if (input_is_image(&input) && input.descriptor.image.imageView)
        input.view = OBJECT_FIND(run->device, VIEW, input.descriptor.image.imageView);
    if (!input.is_listed && !(input.site.plane = drawn_plane(input.view, planes_first())))
        return;
    if (input.is_listed && input.view)
        input.site = input_site(run, &input, 0);
    *LIST_APPEND(call->inputs) = input;
    if (input.is_listed && input.site.plane && input.variable->writable && !call->samples.count)
        add_stored_image(run, call, &input);
}

static void add_variable(struct run *run, struct call *call, const struct shader *shader,
                         const struct shader_variable *variable, bool searches_arrays)
{
    if (variable->kind != VARIABLE_DESCRIPTOR || variable->set >= MAX_SETS)
        return;
    // Several stages may use one binding.
    for (size_t i = 0; i < call->inputs.count && !variable->writable; i++)
        if (call->inputs.items[i].variable->set == variable->set &&
            call->inputs.items[i].variable->binding == variable->binding)
            return;
    const struct bound_set *bound = &call->bound->sets[!call_is_draw(call)][variable->set];
    const struct binding *binding =
        bound->set ? descriptors_binding(bound->set->layout, variable->binding) : NULL;
    bool is_listed = binding && binding->count <= LONGEST_ARRAY_LISTED && !binding->may_be_stale;
    for (uint32_t i = 0; binding && (is_listed || searches_arrays) && i < binding->count; i++)
        add_input(run, call,
                  (struct input){.shader = shader,
                                 .variable = variable,
                                 .binding = binding,
                                 .element = i,
                                 .is_listed = is_listed},
                  bound);
}

void inputs_find(struct run *run, struct call *call, bool searches_arrays)
{
    const struct pipeline *pipeline = inputs_pipeline(call);
    call->inputs.count = 0;
    for (int stage = 0; pipeline && stage < MAX_STAGES; stage++) {
        const struct shader *shader = &pipeline->shaders[stage];
        for (size_t i = 0; i < shader->code.variable_count; i++)
            add_variable(run, call, shader, &shader->code.variables[i], searches_arrays);
    }
}

// An input attachment is read where the fragment is. Where a shader samples, blame cannot tell.
static void put_read(struct blame_text *text, const struct input *input, const struct plane *plane,
                     struct blame_point at)
{
    char name[INPUT_NAME_SIZE];
    input_name(input, name);
    bool is_exact = input->binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    blame_open(text, NULL, '{');
    if (is_exact)
        plane_put_place(text, plane, at);
    else
        blame_put_number(text, "image", plane->number);
    blame_put_text(text, "position", is_exact ? "exact" : "unknown");
    blame_put_text(text, "uniform", name);
    blame_close(text, '}');
}

void inputs_put_reads(struct blame_text *text, const struct call *call, struct blame_point at)
{
    for (size_t i = 0; i < call->inputs.count; i++) {
        const struct input *input = &call->inputs.items[i];
        const struct view *view = input->variable->writable ? NULL : input->view;
        for (struct plane *plane = planes_first(); (plane = drawn_plane(view, plane));
             plane = plane->next)
            put_read(text, input, plane, at);
    }
}
