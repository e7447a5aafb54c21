uniform sampler2D picture, reflection;
uniform sampler2DShadow shadow_map;
uniform vec4 tint, to_reflection;
uniform float mirror;

in float v_fade;
in vec2 v_uv;
in vec3 v_shade, v_sunlight, v_shadow, v_normal, v_halfway;
out vec4 result;

void main() {
#ifndef DEPTH_ONLY
    result = vec4(v_shade, tint.a);
    float sunny = 1.0;
#ifdef SHADOWED
    sunny = texture(shadow_map, v_shadow);
    result.rgb += sunny * v_sunlight;
#endif
#ifdef TEXTURED
    result *= texture(picture, v_uv, -0.4);
#endif
#ifdef GLOSSY
    result.rgb += sunny * highlight(dot(v_normal, v_halfway) * inversesqrt(dot(v_normal, v_normal)));
#endif
#ifdef CLIPPED
    result *= max(v_fade, 0.0) * v_fade;
#endif
#ifdef MIRROR
    vec4 seen = textureLod(reflection, (gl_FragCoord.xy - to_reflection.xy) * to_reflection.zw, 0.0);
    result.rgb = result.rgb * (1.0 - mirror * seen.a) + mirror * seen.rgb;
#endif
#endif
}
