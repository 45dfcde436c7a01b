#include "ui/pages/patch/latent_sliders.h"

#include <QGridLayout>
#include <algorithm>
#include <cmath>

#include "core/analysis/filters/order.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kSlidersABlock = 4;
constexpr int kSliderSteps = 1000;

}  // namespace

LatentSliders::LatentSliders(LatentBlock block) : block_(std::move(block)), values_(block_.count) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  const QString symbol = to_qt(block_.symbol);
  for (int index = 0; index < std::min(kSlidersABlock, block_.count); ++index) {
    const Row row =
        rows_.emplace_back(Row{new QSpinBox, new QSlider(Qt::Horizontal), hint_label()});
    row.latent->setRange(0, block_.count - 1);
    row.latent->setButtonSymbols(QAbstractSpinBox::NoButtons);
    row.latent->setAlignment(Qt::AlignRight);
    row.latent->setToolTip(tooltip(tr("Which %1 this slider moves.").arg(symbol)));
    row.slider->setRange(0, kSliderSteps);
    row.slider->setSingleStep(kSliderSteps / 50);
    row.slider->setPageStep(kSliderSteps / 5);
    row.slider->setAccessibleName(tr("Slider %1 on %2").arg(index + 1).arg(symbol));
    row.value->setWordWrap(false);
    row.value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row.value->setFixedWidth(fontMetrics().horizontalAdvance("-00.00"));
    grid->addWidget(row.latent, index, 0);
    grid->addWidget(row.slider, index, 1);
    grid->addWidget(row.value, index, 2);

    connect(row.latent, &QSpinBox::valueChanged, this, [this, row] {
      show_row(row);
      emit reassigned();
    });
    connect(row.slider, &QSlider::valueChanged, this, [this, row](int position) {
      emit moved(block_.first + row.latent->value(), static_cast<float>(value_at(position)));
    });
  }
  grid->setColumnStretch(1, 1);
}

void LatentSliders::show_code(std::span<const float> code, bool reassign) {
  std::ranges::copy(code.subspan(block_.first, block_.count), values_.begin());
  if (reassign) {
    const auto [least, most] = std::ranges::minmax(values_);
    low_ = straightened(std::min(block_.low, least));
    high_ = straightened(std::max(block_.high, most));
    std::vector<float> distances = values_;
    std::ranges::sort(distances);
    const float median = distances[distances.size() / 2];
    std::ranges::transform(values_, distances.begin(),
                           [median](float value) { return std::abs(value - median); });
    const std::vector<int> order = descending_order(distances);
    for (int rank = 0; const Row& row : rows_) {
      const QSignalBlocker quiet(row.latent);
      row.latent->setValue(order[rank++]);
    }
  }
  for (const Row& row : rows_) show_row(row);
}

std::vector<int> LatentSliders::latents() const {
  std::vector<int> latents(rows_.size());
  std::ranges::transform(rows_, latents.begin(),
                         [](const Row& row) { return row.latent->value(); });
  return latents;
}

double LatentSliders::straightened(double value) const {
  return block_.logarithmic ? std::log(std::max(value, 1e-12)) : value;
}

double LatentSliders::value_at(int position) const {
  const double straight = std::lerp(low_, high_, 1.0 * position / kSliderSteps);
  return block_.logarithmic ? std::exp(straight) : straight;
}

void LatentSliders::show_row(const Row& row) {
  const float value = values_[row.latent->value()];
  const QSignalBlocker quiet(row.slider);
  row.slider->setValue(qRound(kSliderSteps * (straightened(value) - low_) / (high_ - low_)));
  row.value->setText(QString::number(value, 'f', std::abs(value) < 100 ? 2 : 0));
}

}  // namespace patchscope

#include "moc_latent_sliders.cpp"
