StructuredBuffer<float3> points;
RWStructuredBuffer<float4> sums;
uint mask;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float4 sum = 0;
    [loop] for (uint i = 0; i < 100; i++)
        sum += points[(id + i) | mask].y;
    sums[id] = sum;
}
