uniform float gloss;

// Schlick's stand-in for a power of the cosine, which needs no logarithm.
float highlight(float cosine) {
    cosine = clamp(cosine, 0.0, 1.0);
    float peak = cosine / mix(4.0 + 60.0 * gloss * gloss, 1.0, cosine);
    return 0.55 * gloss * peak * peak;
}
