#include "core/analysis/patch/place.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace patchscope {

PatchPlace::PatchPlace(std::shared_ptr<const Image> photograph, int y, int x)
    : image_(std::move(photograph)), y_(y), x_(x) {}

PatchPlace::PatchPlace(const Matrix& patch, const Preprocess& preprocess) : prepared_(true) {
  const PatchShape& shape = preprocess.shape;
  auto image = std::make_shared<Image>(shape.height, shape.width, shape.channels);
  const Matrix pixels = preprocess.patch_pixels(patch);
  std::ranges::copy(pixels.values(), image->pixels.begin());
  image_ = std::move(image);
}

Matrix PatchPlace::moved(std::span<const Movement> movements, const Preprocess& preprocess) const {
  const PatchShape& shape = preprocess.shape;
  // OpenCV's remapping counts pixels in 16 bits, so it gets only the patch's neighbourhood.
  const int reach = 2 * std::max(shape.height, shape.width);
  const cv::Rect around =
      cv::Rect(x_ - reach, y_ - reach, shape.width + 2 * reach, shape.height + 2 * reach) &
      cv::Rect(0, 0, image_->width, image_->height);
  const cv::Mat source = cv::Mat(image_->pixels).reshape(shape.channels, image_->height)(around);
  const cv::Point corner = cv::Point(x_, y_) - around.tl();
  const cv::Point2f centre =
      cv::Point2f(corner) + 0.5F * cv::Point2f(cv::Point(shape.width - 1, shape.height - 1));

  Matrix patches(static_cast<int>(movements.size()), shape.size());
  for (int index = 0; index < patches.rows(); ++index) {
    cv::Matx23d map = cv::getRotationMatrix2D_(centre, movements[index].degrees, 1);
    map(0, 2) += movements[index].right - static_cast<float>(corner.x);
    map(1, 2) += movements[index].down - static_cast<float>(corner.y);
    cv::Mat patch(shape.height, shape.width, source.type(), patches.row(index).data());
    cv::warpAffine(source, patch, map, patch.size(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
  }
  if (prepared_) return preprocess.project(patches);

  // A spline overshoots at sharp edges, and below black the logarithm would make much of that.
  double darkest = 0;
  cv::minMaxIdx(source.reshape(1), &darkest);
  for (float& value : patches.values()) value = std::max(value, static_cast<float>(darkest));
  return preprocess.apply(patches);
}

Matrix PatchPlace::patch(const Preprocess& preprocess) const {
  const Movement none;
  return moved({&none, 1}, preprocess);
}

}  // namespace patchscope
