struct Instance {
    // Corners in clip space, two to a vector.
    @location(0) top: vec4f,
    @location(1) bottom: vec4f,
    // The source's top left and bottom right.
    @location(2) texels: vec4f,
    // Both in blue, green, red, alpha order.
    @location(3) color: vec4f,
    @location(4) saturated: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    // The texture coordinate, then the floors of the texel's colour and alpha.
    @location(0) texel: vec4f,
    @location(1) color: vec4f,
}

@group(0) @binding(0) var page: texture_2d<f32>;
@group(0) @binding(1) var page_sampler: sampler;

// A strip of top left, top right, bottom left, bottom right has DXRuby's diagonal.
@vertex
fn place(@builtin(vertex_index) corner: u32, quad: Instance) -> Varyings {
    let far = vec2((corner & 1u) != 0u, (corner & 2u) != 0u);
    let side = select(quad.top, quad.bottom, far.y);
    return Varyings(
        vec4(select(side.xy, side.zw, far.x), 0.0, 1.0),
        vec4(select(quad.texels.xy, quad.texels.zw, far), quad.saturated.xw),
        quad.color.bgra,
    );
}

@fragment
fn paint(in: Varyings) -> @location(0) vec4f {
    return max(textureSampleLevel(page, page_sampler, in.texel.xy, 0.0), in.texel.zzzw) * in.color;
}
