// One pass of a separable tent blur. Each tap is a filtered fetch and a few multiply-adds, so the
// texture units limit it, and a wider texel or a dearer filter shows at once.
//
//     kanalyze samples/blur.hlsl --global 1920,1080
//     kanalyze samples/blur.hlsl --global 1920,1080 --texel source=rgba16f

#ifndef RADIUS
#define RADIUS 6
#endif

Texture2D source : register(t0);
SamplerState bilinear : register(s0);

cbuffer Pass : register(b0)
{
    float2 tapStep; // one texel along the direction of this pass
};

float4 Blur(float2 uv : TEXCOORD0) : SV_Target
{
    float4 sum = 0;
    [unroll] for (int tap = -RADIUS; tap <= RADIUS; tap++)
        sum += (RADIUS + 1 - abs(tap)) * source.Sample(bilinear, uv + tap * tapStep);
    return sum / ((RADIUS + 1) * (RADIUS + 1));
}
