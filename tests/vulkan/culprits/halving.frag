#version 450

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;
layout(binding = 2, input_attachment_index = 0) uniform subpassInput albedo;

void main()
{
    colour = tint * subpassLoad(albedo) * vec4(0.5, 0.5, 0.5, 1);
}
