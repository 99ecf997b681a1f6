// Takes every colour of the RGB cube to hue, saturation and value, and back again, as a compute
// shader. Texel (x, y, z) of the cube must come out as (x, y, z) / 255.
//
//     kanalyze samples/hsv.hlsl --global 256,256,256

RWTexture3D<unorm float4> cube : register(u0);

// Hue is counted in sixths of the colour wheel, from -1 up to 5.
float3 ToHsv(float3 rgb)
{
    float value = max(max(rgb.r, rgb.g), rgb.b);
    float chroma = value - min(min(rgb.r, rgb.g), rgb.b);
    float2 primaryAndLean = value == rgb.r ? float2(0, rgb.g - rgb.b)
                          : value == rgb.g ? float2(2, rgb.b - rgb.r)
                                           : float2(4, rgb.r - rgb.g);
    float hue = primaryAndLean.x + primaryAndLean.y / max(chroma, 1e-6);
    return float3(hue, chroma / max(value, 1e-6), value);
}

// Each channel is a trapezium over the wheel, a third of a turn from the next.
float3 ToRgb(float3 hsv)
{
    float3 fromOpposite = abs(frac((hsv.x + float3(0, 4, 2)) / 6) * 6 - 3);
    return hsv.z * lerp(1, saturate(fromOpposite - 1), hsv.y);
}

[numthreads(16, 4, 1)]
void RoundTrip(uint3 texel : SV_DispatchThreadID)
{
    cube[texel] = float4(ToRgb(ToHsv(texel / 255.0)), 1);
}
