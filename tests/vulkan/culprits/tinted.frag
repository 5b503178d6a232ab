#version 450

struct Light {
    vec3 colour;
    int kind;
};

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Material
{
    float gain;
    layout(row_major) mat2 warp;
    Light lights[2];
}
material;

void main()
{
    if (tint.a < 0)
        discard;
    colour = vec4(tint.rgb * material.gain, tint.a);
}
