#include "tests/core/data/made_data.h"

#include <cmath>

#include "core/base/error.h"
#include "core/numeric/random.h"

namespace patchscope::test {

std::filesystem::path Folder::operator/(const std::string& name) const {
  std::filesystem::path file = path() / name;
  create_directories(file.parent_path());
  return file;
}

Image dead_leaves(int height, int width, int seed) {
  Random random(seed, "leaves");
  Image image(height, width, 1);
  for (int leaf = 0; leaf < 80; ++leaf) {
    const float radius = 2.0F * width / (1 + leaf / 3.0F);
    const float centre_y = random.uniform() * height;
    const float centre_x = random.uniform() * width;
    const float grey = 0.1F + 0.8F * random.uniform();
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (std::hypot(y - centre_y, x - centre_x) < radius) image.at(y, x) = grey;
      }
    }
  }
  for (float& value : image.pixels) value = std::round(255 * value + 2 * random.normal()) / 255;
  return image;
}

QString refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

}  // namespace patchscope::test
