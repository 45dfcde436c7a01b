#include "core/data/formats/colour.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

using Profile = Owned<void, cmsCloseProfile>;

Image without_alpha(Image image, bool hide) {
  const int colours = --image.channels;
  const std::size_t count = image.pixels.size() / (colours + 1);
  for (std::size_t i = 0; i < count; ++i) {
    const float* pixel = &image.pixels[i * (colours + 1)];
    const bool hidden = hide && pixel[colours] == 0;
    image.transparent += hidden ? colours : 0;
    for (int c = 0; c < colours; ++c) image.pixels[i * colours + c] = hidden ? NAN : pixel[c];
  }
  image.pixels.resize(count * colours);
  return image;
}

/// Most profiles are some maker's sRGB, and must leave the pixels as they are.
bool changes_nothing(cmsHTRANSFORM transform, int channels) {
  constexpr std::array kLevels = {0.05F, 0.2F, 0.5F, 0.9F};
  constexpr float kTolerance = 1.5F / 255;
  for (const float level : kLevels) {
    for (int tinted = 0; tinted < channels; ++tinted) {
      std::array in{level, level, level};
      if (channels == 3) in[tinted] /= 2;
      std::array<float, 3> out{};
      cmsDoTransform(transform, in.data(), out.data(), 1);
      for (int c = 0; c < 3; ++c) {
        if (std::abs(out[c] - in[c]) > kTolerance) return false;
      }
    }
  }
  return true;
}

Image in_srgb(Image image, std::string_view icc, const Progress& progress) {
  const Profile own(cmsOpenProfileFromMem(icc.data(), icc.size()));
  const Profile srgb(cmsCreate_sRGBProfile());
  const int inputs = own && cmsGetColorSpace(own.get()) == cmsSigGrayData ? 1 : 3;
  const Owned<void, cmsDeleteTransform> transform(
      own ? cmsCreateTransform(own.get(), inputs == 1 ? TYPE_GRAY_FLT : TYPE_RGB_FLT, srgb.get(),
                               TYPE_RGB_FLT, INTENT_RELATIVE_COLORIMETRIC, 0)
          : nullptr);
  if (!transform) {
    throw InputError(
        "Its colour profile is damaged, or is neither RGB nor grey, so data.srgb_to_linear cannot "
        "turn it to light. Convert the picture to sRGB.");
  }
  if (changes_nothing(transform.get(), inputs)) return image;

  const float white = image.full_scale > 0 ? image.full_scale : 1;
  Image line(1, image.width, image.channels);
  Image converted(1, image.width, 3);
  for (int y = 0; y < image.height; ++y) {
    float* row = &image.at(y, 0);
    std::transform(row, row + line.pixels.size(), line.pixels.begin(),
                   [white](float value) { return std::isfinite(value) ? value / white : 0; });
    cmsDoTransform(transform.get(), with_channels(line, inputs).pixels.data(),
                   converted.pixels.data(), image.width);
    // Colours beyond sRGB's gamut come out negative, and would have no log.
    for (const float value : with_channels(converted, image.channels).pixels) {
      if (std::isfinite(*row)) *row = white * std::max(value, 0.0F);
      ++row;
    }
    progress.check();
  }
  return image;
}

}  // namespace

Image finish_picture(Image image, std::string_view profile, const ReadOptions& options) {
  if (image.channels % 2 == 0) image = without_alpha(std::move(image), options.hide_transparent);
  if (!options.to_srgb || profile.empty()) return image;
  return in_srgb(std::move(image), profile, options.progress);
}

Image with_alpha(const Image& image, std::span<const float> alpha) {
  Image result(image.height, image.width, image.channels + 1, image.full_scale);
  auto out = result.pixels.begin();
  for (std::size_t i = 0; i < alpha.size(); ++i) {
    out = std::copy_n(&image.pixels[i * image.channels], image.channels, out);
    *out++ = alpha[i];
  }
  return result;
}

std::string make_profile(std::optional<double> exponent, const std::optional<Chromaticities>& xy) {
  constexpr Chromaticities kSrgbPrimaries{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  constexpr std::array kSrgbCurve = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const Chromaticities at = xy.value_or(kSrgbPrimaries);
  const cmsCIExyY white{at[0], at[1], 1};
  const cmsCIExyYTRIPLE primaries{{at[2], at[3], 1}, {at[4], at[5], 1}, {at[6], at[7], 1}};
  const Owned<cmsToneCurve, cmsFreeToneCurve> curve(
      exponent ? cmsBuildGamma(nullptr, *exponent)
               : cmsBuildParametricToneCurve(nullptr, 4, kSrgbCurve.data()));
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const Profile profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
    throw InputError("Its primary colours are not valid.");
  }
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

}  // namespace patchscope
