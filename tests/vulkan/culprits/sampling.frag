#version 450

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;
layout(binding = 1) uniform sampler2D picture;

void main()
{
    colour = tint * texture(picture, vec2(1 - place.x, place.y));
}
