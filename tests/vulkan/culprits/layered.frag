#version 450

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;
layout(binding = 1) uniform sampler2DArray pictures;

void main()
{
    colour = tint * texture(pictures, vec3(place, 1));
}
