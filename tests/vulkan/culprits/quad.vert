#version 450

layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec4 tint;
layout(push_constant) uniform Quad
{
    vec4 area;
    vec4 tint;
    float z;
}
quad;

void main()
{
    place = corner;
    tint = quad.tint;
    gl_Position = vec4(mix(quad.area.xy, quad.area.zw, corner) * 2 - 1, quad.z, 1);
}
