// A textured surface under point lights, with Blinn-Phong highlights and an alpha test.
// Each light adds arithmetic and no fetch, so the ALU soon limits it.
//
//     kanalyze samples/lit.hlsl --global 1920,1080
//     kanalyze sweep samples/lit.hlsl --vary LIGHTS=1,2,4,8

#ifndef LIGHTS
#define LIGHTS 4
#endif

struct Light
{
    float3 position;
    float range;
    float3 colour;
};

cbuffer Scene : register(b0)
{
    float3 eye;
    float shininess;
    float3 ambient;
    Light lights[LIGHTS];
};

Texture2D albedo : register(t0);
SamplerState trilinear : register(s0);

struct Surface
{
    float4 screen : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

float3 Shade(Light light, float3 position, float3 normal, float3 toEye, float3 paint)
{
    float3 toLight = light.position - position;
    float falloff = saturate(1 - length(toLight) / light.range);
    toLight = normalize(toLight);
    float diffuse = saturate(dot(normal, toLight));
    float highlight = pow(saturate(dot(normal, normalize(toLight + toEye))), shininess);
    return light.colour * falloff * diffuse * (paint + highlight);
}

float4 Lit(Surface surface) : SV_Target
{
    float4 paint = albedo.Sample(trilinear, surface.uv);
    clip(paint.a - 0.5);

    float3 normal = normalize(surface.normal);
    float3 toEye = normalize(eye - surface.position);
    float3 colour = ambient * paint.rgb;
    [unroll] for (int i = 0; i < LIGHTS; i++)
        colour += Shade(lights[i], surface.position, normal, toEye, paint.rgb);
    return float4(colour, paint.a);
}
