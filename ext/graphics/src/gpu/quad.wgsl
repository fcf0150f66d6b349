// Textured and solid quads. Each fragment gives a colour that is weighted by its alpha if the blend wants that.

struct Instance {
    // Corners in clip space, two to a vector.
    @location(0) top: vec4f,
    @location(1) bottom: vec4f,
    // A top left and a bottom right, in texels from the source's corner.
    @location(2) texels: vec4f,
    // The source's corner on the page, and its size.
    @location(3) home: vec4u,
    // Both in blue, green, red, alpha order.
    @location(4) color: vec4f,
    @location(5) flash: vec4f,
    // The floors of the texel's colour and alpha, whether to filter, and whether it is a patch.
    @location(6) switches: vec4f,
}

@group(0) @binding(0) var page: texture_2d<f32>;
@group(0) @binding(1) var page_sampler: sampler;

// A strip of top left, top right, bottom left, bottom right has DXRuby's diagonal.
fn is_far(corner: u32) -> vec2<bool> {
    return vec2((corner & 1u) != 0u, (corner & 2u) != 0u);
}

fn position_of(corner: u32, quad: Instance) -> vec4f {
    let far = is_far(corner);
    let side = select(quad.top, quad.bottom, far.y);
    return vec4(select(side.xy, side.zw, far.x), 0.0, 1.0);
}

fn texel_of(corner: u32, quad: Instance) -> vec2f {
    return select(quad.texels.xy, quad.texels.zw, is_far(corner));
}

// For an effect, whose own fragment shader needs nothing more.
@vertex
fn place_effect(@builtin(vertex_index) corner: u32, quad: Instance) -> @builtin(position) vec4f {
    return position_of(corner, quad);
}

// The basic program leaves sampling to the sampler.

struct Basic {
    @builtin(position) position: vec4f,
    // The texture coordinate, then the floors of the texel's colour and alpha.
    @location(0) texel: vec4f,
    @location(1) color: vec4f,
}

@vertex
fn place_basic(@builtin(vertex_index) corner: u32, quad: Instance) -> Basic {
    let coordinate = (vec2f(quad.home.xy) + texel_of(corner, quad)) / vec2f(textureDimensions(page));
    return Basic(position_of(corner, quad), vec4(coordinate, quad.switches.xy), quad.color.bgra);
}

@fragment
fn paint_basic(in: Basic) -> @location(0) vec4f {
    return max(textureSampleLevel(page, page_sampler, in.texel.xy, 0.0), in.texel.zzzw) * in.color;
}

// The exact program picks the nearest texel itself, which a sampler does only to a 256th of one. It
// also clamps to the source's own rectangle, and flashes.

struct Exact {
    @builtin(position) position: vec4f,
    // From the source's corner, and then whether to filter.
    @location(0) texel: vec3f,
    @location(1) color: vec4f,
    @location(2) home: vec4f,
    @location(3) flash: vec4f,
    @location(4) floors: vec2f,
}

@vertex
fn place_exact(@builtin(vertex_index) corner: u32, quad: Instance) -> Exact {
    let texel = vec3(texel_of(corner, quad), quad.switches.z);
    return Exact(position_of(corner, quad), texel, quad.color.bgra, vec4f(quad.home), quad.flash.bgra, quad.switches.xy);
}

// `texel` is from the source's corner, and then whether to filter.
fn texel_at(texel: vec3f, rough_home: vec4f) -> vec4f {
    let home = round(rough_home);
    let wanted = select(floor(texel.xy) + 0.5, texel.xy, texel.z > 0.5);
    let inside = max(min(wanted, home.zw - 0.5), vec2(0.5));
    return textureSampleLevel(page, page_sampler, (home.xy + inside) / vec2f(textureDimensions(page)), 0.0);
}

fn exact_color(in: Exact) -> vec4f {
    let color = max(texel_at(in.texel, in.home), in.floors.xxxy) * in.color;
    return vec4(mix(color.rgb, in.flash.rgb * color.a, in.flash.a), color.a);
}

@fragment
fn paint_exact(in: Exact) -> @location(0) vec4f {
    return exact_color(in);
}
