// The program for batches with smooth shapes. It follows quad.wgsl, and reads what patches.rs packs.

const ROUNDED = 1u;
const MASK = 2u;

const WHITE = 0u;
const RADIAL = 2u;
const NEAREST = 3u;

// Its side is a power of two.
@group(1) @binding(0) var patches: texture_2d<u32>;

struct Patched {
    @builtin(position) position: vec4f,
    @location(0) texel: vec3f,
    @location(1) color: vec4f,
    @location(2) home: vec4f,
    @location(3) flash: vec4f,
    @location(4) floors: vec2f,
    // Whether it is a patch, its record, its first pixel in the mask, and whether to weight its ink by alpha.
    @location(5) @interpolate(flat, either) patch_facts: vec4u,
}

// A patch's instance has its record and its offset in the mask where others have texels, in halves of 16 bits.
@vertex
fn place_patched(@builtin(vertex_index) corner: u32, quad: Instance) -> Patched {
    let halves = vec4u(quad.texels);
    let is_patch = quad.switches.w > 0.5;
    let facts = vec4(u32(is_patch), halves.x | (halves.y << 16u), halves.z | (halves.w << 16u), u32(quad.switches.z));
    // Its flash holds its width and height, so that each pixel learns its place in the quad.
    let bytes = round(quad.flash * 255.0);
    let in_quad = select(vec2(0.0), bytes.xz + bytes.yw * 256.0, is_far(corner));
    let texel = vec3(select(texel_of(corner, quad), in_quad, is_patch), quad.switches.z);
    return Patched(position_of(corner, quad), texel, quad.color.bgra, vec4f(quad.home), quad.flash.bgra, quad.switches.xy, facts);
}

fn word(index: u32) -> vec4u {
    let side = textureDimensions(patches).x;
    // The exponent of a float, since OpenGL before 4.0 has no firstLeadingBit.
    let side_bits = (bitcast<u32>(f32(side)) >> 23u) - 127u;
    return textureLoad(patches, vec2(index & (side - 1u), index >> side_bits), 0);
}

fn floats(index: u32) -> vec4f {
    return bitcast<vec4f>(word(index));
}

// For a pixel whose centre is `away` from the box's.
fn share_inside(away: vec2f, half: vec2f, radius: f32) -> f32 {
    let between_sides = saturate(min(half + 0.5 - away, 2.0 * half));
    let near_corners = saturate(radius + 0.5 - length(max(away - (half - radius), vec2(0.0))));
    return select(near_corners, between_sides.x * between_sides.y, radius == 0.0);
}

fn coverage_at(pixel: vec2f, in_quad: vec2u, record: u32, header: vec4u, mask_offset: u32) -> f32 {
    if header.x == MASK {
        let byte = header.z + mask_offset + in_quad.y * header.w + in_quad.x;
        return f32((word(byte >> 4u)[(byte >> 2u) & 3u] >> (8u * (byte & 3u))) & 255u) / 255.0;
    }
    if header.x == ROUNDED {
        let outer = floats(record + 1u);
        let hole = floats(record + 2u);
        let away = abs(pixel - outer.xy);
        return max(share_inside(away, outer.zw, hole.z) - share_inside(away, hole.xy, hole.w), 0.0);
    }
    return 1.0;
}

fn gradient_at(offset: f32, record: u32, steps: u32) -> vec4f {
    var argb = floats(record + 5u);
    for (var step = record + 6u; step < record + 6u + 2u * steps; step += 2u) {
        let span = floats(step);
        argb += floats(step + 1u) * saturate((offset - span.x) * span.y);
    }
    return argb.yzwx / 255.0;
}

fn ink_at(pixel: vec2f, record: u32, kind: u32, home: vec4f, is_weighted: bool) -> vec4f {
    if kind == WHITE {
        return vec4(1.0);
    }
    let columns = floats(record + 3u);
    let to_ink = mat2x2(columns.xy, columns.zw);
    let rest = word(record + 4u);
    let place = to_ink * pixel + bitcast<vec2f>(rest.xy);
    if kind < NEAREST {
        let color = gradient_at(select(place.x, length(place), kind == RADIAL), record, rest.z);
        return vec4(color.rgb * select(1.0, color.a, is_weighted), color.a);
    }
    var sum = vec4(0.0);
    for (var sample = 0u; sample < rest.z * rest.w; sample++) {
        let within = (vec2f(vec2(sample % rest.z, sample / rest.z)) + 0.5) / vec2f(rest.zw) - 0.5;
        sum += texel_at(vec3(place + to_ink * within, f32(kind != NEAREST)), home);
    }
    return sum / f32(rest.z * rest.w);
}

@fragment
fn paint_patched(in: Patched) -> @location(0) vec4f {
    if in.patch_facts.x == 0u {
        return exact_color(Exact(in.position, in.texel, in.color, in.home, in.flash, in.floors));
    }
    let record = in.patch_facts.y;
    let header = word(record);
    let coverage = coverage_at(in.position.xy, vec2u(in.texel.xy), record, header, in.patch_facts.z);
    return ink_at(in.position.xy, record, header.y, in.home, in.patch_facts.w == 1u) * in.color * coverage;
}
