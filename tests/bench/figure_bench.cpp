// The CPU time that it takes to make and to paint the figures that follow a run live.

#include <fmt/format.h>

#include <QApplication>
#include <QPainter>
#include <ctime>
#include <functional>
#include <numeric>

#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "ui/figures/group_columns.h"
#include "ui/figures/mosaic.h"
#include "ui/figures/plot.h"

namespace patchscope {
namespace {

double cpu_milliseconds(const std::function<void()>& work) {
  constexpr int kRepeats = 40;
  work();
  const std::clock_t start = std::clock();
  for (int i = 0; i < kRepeats; ++i) work();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kRepeats;
}

template <typename Value>
void time_figure(const char* name, const Value& value) {
  FigurePtr figure;
  fmt::print("{:<28} make {:5.1f} ms", name,
             cpu_milliseconds([&] { figure = make_figure(value); }));
  for (const int ratio : {1, 2}) {
    const Frame frame{.rect = {0, 0, 900, 600}, .pixel_ratio = 1.0 * ratio};
    QImage image(frame.rect.size().toSize() * ratio, QImage::Format_RGB32);
    image.setDevicePixelRatio(ratio);
    QPainter painter(&image);
    fmt::print("   paint at {}× {:5.1f} ms", ratio,
               cpu_milliseconds([&] { figure->paint(painter, frame); }));
  }
  fmt::print("\n");
}

Plot noisy_curve(int points, bool band) {
  Series series{.x = std::vector<double>(points)};
  std::iota(series.x.begin(), series.x.end(), 0);
  Random random(0, "curve");
  for (const double x : series.x) series.y.push_back(std::log(1 + x) + 0.1 * random.normal());
  if (band) series.error.assign(points, 0.3);
  return {
      .x = {"Iteration"}, .y = {"Measure"}, .series = {series}, .references = {{3, "Baseline"}}};
}

void time_all_figures() {
  const ThreadLimit limit(1);
  Random random(0, "bench");
  const Tiles tiles{random.normal_matrix(1024, 16 * 16 * 3), 16, 16, 3};
  std::vector<int> groups(32);
  std::iota(groups.begin(), groups.end(), 0);
  time_figure("1,024 colour filters", Mosaic{.tiles = tiles, .colour_bar = true});
  time_figure("32 groups of them",
              GroupColumns{.tiles = tiles,
                           .grouping = {.weights = random.normal_matrix(1024, 1024)},
                           .groups = groups});
  time_figure("200 points with a band", noisy_curve(200, true));
  time_figure("2,000 noisy points", noisy_curve(2000, false));
}

}  // namespace
}  // namespace patchscope

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  patchscope::time_all_figures();
}
