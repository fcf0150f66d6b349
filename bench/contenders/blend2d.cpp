// Draws a scene with Blend2D: blend2d THREADS PICTURE < scene
// blend2d.rb writes the scene. This prints each frame's milliseconds, and saves the first arrangement as PICTURE.
#include <blend2d/blend2d.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <string>
#include <vector>

// The numbers of one draw.
using Draw = std::vector<double>;

static std::vector<BLImage> images;
static BLPath kept_star;

static BLRgba32 color(double argb) { return BLRgba32(uint32_t(argb)); }

static void sprite(BLContext& context, const Draw& d) {
  context.blit_image(BLPointI(int(d[0]), int(d[1])), images[size_t(d[2])]);
}

static void turned(BLContext& context, const Draw& d) {
  double half = images[0].width() / 2.0;
  context.translate(d[0] + half, d[1] + half);
  context.rotate(d[2] * M_PI / 180);
  context.scale(d[3]);
  context.blit_image(BLPoint(-half, -half), images[0]);
  context.reset_transform();
}

static void scaled(BLContext& context, const Draw& d) {
  context.blit_image(BLRectI(int(d[0]), int(d[1]), int(d[2]), int(d[3])), images[0]);
}

static void circle(BLContext& context, const Draw& d) { context.fill_circle(d[0], d[1], d[2], color(d[3])); }

static void gradient_box(BLContext& context, const Draw& d) {
  BLGradient gradient(BLLinearGradientValues(d[0], d[1], d[0] + 60, d[1] + 40));
  gradient.add_stop(0, color(d[2]));
  gradient.add_stop(1, color(d[3]));
  context.fill_round_rect(BLRoundRect(d[0], d[1], 60, 40, 8), gradient);
}

static void star(BLContext& context, const Draw& d) {
  context.fill_polygon(reinterpret_cast<const BLPoint*>(&d[1]), d.size() / 2, color(d[0]));
}

static void moved_star(BLContext& context, const Draw& d) { context.fill_path(BLPoint(d[0], d[1]), kept_star, color(d[2])); }

static void curve(BLContext& context, const Draw& d) {
  BLPath path;
  path.move_to(d[1], d[2]);
  path.cubic_to(d[3], d[4], d[5], d[6], d[7], d[8]);
  context.stroke_path(path, color(d[0]));
}

template <typename Item>
static std::istream& operator>>(std::istream& input, std::vector<Item>& list) {
  size_t count;
  input >> count;
  list.resize(count);
  for (Item& item : list) input >> item;
  return input;
}

int main(int, char** arguments) {
  const std::map<std::string, void (*)(BLContext&, const Draw&)> kinds = {
      {"sprite", sprite}, {"turned", turned}, {"scaled", scaled},         {"circle", circle},
      {"star", star},     {"curve", curve},   {"moved_star", moved_star}, {"gradient_box", gradient_box}};
  std::string kind, filter;
  int width, height;
  bool is_covered;
  double seconds;
  std::vector<std::string> paths;
  Draw star_points;
  std::vector<std::vector<Draw>> arrangements;
  std::cin >> kind >> filter >> width >> height >> is_covered >> seconds >> paths >> star_points >> arrangements;

  for (const std::string& path : paths) {
    images.emplace_back();
    if (images.back().read_from_file(path.c_str()) != BL_SUCCESS) return 1;
    if (is_covered) images.back().convert(BL_FORMAT_XRGB32);
  }
  kept_star.add_polygon(reinterpret_cast<const BLPoint*>(star_points.data()), star_points.size() / 2);

  BLImage target(width, height, BL_FORMAT_PRGB32);
  BLContextCreateInfo settings{};
  settings.thread_count = std::stoi(arguments[1]);
  BLContext context(target, settings);
  context.set_pattern_quality(filter == "point" ? BL_PATTERN_QUALITY_NEAREST : BL_PATTERN_QUALITY_BILINEAR);
  context.set_stroke_width(3);
  context.set_stroke_caps(BL_STROKE_CAP_ROUND);

  auto draw_one = kinds.at(kind);
  auto draw_frame = [&](size_t frame) {
    if (!is_covered) context.fill_all(BLRgba32(0xff000000));
    for (const Draw& draw : arrangements[frame % arrangements.size()]) draw_one(context, draw);
    context.flush(BL_CONTEXT_FLUSH_SYNC);
  };
  std::vector<double> times;
  for (double total = 0; total < seconds * 1000; total += times.back()) {
    auto start = std::chrono::steady_clock::now();
    draw_frame(times.size());
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  for (double time : times) std::cout << time << "\n";
  draw_frame(0);
  context.end();
  return target.write_to_file(arguments[2]) != BL_SUCCESS;
}
