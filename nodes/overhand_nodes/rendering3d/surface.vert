// Diffuse light is worked out here, for each vertex: in software, every instruction for each pixel counts.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 colour;
layout(location = 4) in vec4 bone_numbers;
layout(location = 5) in vec4 bone_weights;
layout(location = 6) in mat4 transform;

uniform mat4 to_screen, to_shadow, bones[MAX_BONES];
uniform vec4 tint, crop;
uniform vec3 sun, eye;
uniform float floor_z, fade_mm, shadow_offset;

out float v_fade;
out vec2 v_uv;
out vec3 v_shade, v_sunlight, v_shadow, v_normal, v_halfway;

void main() {
    mat4 placed = transform;
#ifdef SKINNED
    ivec4 n = ivec4(bone_numbers);
    placed *= bones[n.x] * bone_weights.x + bones[n.y] * bone_weights.y
            + bones[n.z] * bone_weights.z + bones[n.w] * bone_weights.w;
#endif
    vec4 world = placed * vec4(position, 1.0);
    gl_Position = to_screen * world;
#ifdef CLIPPED
    gl_ClipDistance[0] = world.z - floor_z;
    v_fade = 1.0 - (world.z - floor_z) / fade_mm;
#endif
#ifdef TEXTURED
    v_uv = crop.xy + uv * crop.zw;
#endif
    vec3 albedo = colour * tint.rgb;
#ifdef LIT
    mat3 m = mat3(placed);
    vec3 facing = normalize(m * (normal / vec3(dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2]))));
    vec3 to_eye = normalize(eye - world.xyz);
    float head_on = abs(dot(facing, to_eye));
    vec3 ambient = mix(vec3(0.13, 0.10, 0.085), vec3(0.23, 0.245, 0.29), 0.5 + 0.5 * facing.z) + 0.13 * head_on;
    vec3 direct = vec3(0.86, 0.80, 0.70) * max(dot(facing, sun), 0.0);
    // Light adds up in linear units; the square root takes it near enough to sRGB.
    v_shade = albedo * sqrt(ambient) + gloss * vec3(0.17, 0.19, 0.23) * pow(1.0 - min(head_on, 1.0), 3.0);
    v_sunlight = albedo * (sqrt(ambient + direct) - sqrt(ambient));
#ifdef SHEEN
    v_sunlight += highlight(dot(facing, normalize(sun + to_eye)));
#endif
#ifdef GLOSSY
    v_normal = facing;
    v_halfway = normalize(sun + to_eye);
#endif
#ifdef SHADOWED
    v_shadow = (to_shadow * vec4(world.xyz + facing * shadow_offset, 1.0)).xyz * 0.5 + 0.5;
#else
    v_shade += v_sunlight;
#endif
#else
    v_shade = albedo;
#endif
}
