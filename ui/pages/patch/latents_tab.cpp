#include "ui/pages/patch/latents_tab.h"

#include <algorithm>

#include "core/models/capabilities.h"
#include "ui/figures/views/patch_views.h"
#include "ui/text.h"

namespace patchscope {

LatentsTab::LatentsTab(Workspace& workspace, PatchChoice& choice)
    : PatchTab(workspace, choice, tr("Latents")), layout_(new QVBoxLayout(this)) {
  pictures_->setMinimumHeight(122);
  decoding_.set_duty(1);
  replot_.setSingleShot(true);
  replot_.setInterval(80);
  connect(&replot_, &QTimer::timeout, this, &LatentsTab::show_plots);
  undo_->setEnabled(false);
  connect(undo_, &QPushButton::clicked, this, [this] {
    edits_.clear();
    show_all();
  });
  auto* row = new QHBoxLayout;
  row->addWidget(verdict_, 1);
  row->addWidget(undo_);
  layout_->setContentsMargins(0, 6, 0, 0);
  layout_->addWidget(pictures_, 2);
  layout_->addLayout(row);
  layout_->addWidget(follower_);
}

void LatentsTab::restart() {
  PatchTab::restart();
  decoding_.cancel();
  columns_.clear();
}

void LatentsTab::outline_changed() {
  const std::vector<LatentBlock> blocks = model()->as<Encoder>().latents();
  const auto same = [](const LatentBlock& block, const Column& column) {
    const LatentBlock& old = column.block;
    return std::tie(block.low, block.high, block.logarithmic) ==
           std::tie(old.low, old.high, old.logarithmic);
  };
  if (std::ranges::equal(blocks, columns_, same)) return;

  follower_->reset();
  encoded_.reset();
  columns_.clear();
  delete blocks_;
  blocks_ = new QWidget;
  auto* grid = new QGridLayout(blocks_);
  grid->setContentsMargins({});
  grid->setHorizontalSpacing(16);
  for (const LatentBlock& block : blocks) {
    const auto index = static_cast<int>(columns_.size());
    const Column column =
        columns_.emplace_back(Column{block, new FigureView, new LatentSliders(block)});
    column.plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    column.plot->set_export_name("latents");
    column.plot->setAccessibleName(to_qt(block.meaning));
    grid->addWidget(hint_label(to_qt(block.symbol + ": " + block.meaning)), 0, index, Qt::AlignTop);
    grid->addWidget(column.plot, 1, index);
    grid->addWidget(column.sliders, 2, index, Qt::AlignTop);
    grid->setColumnStretch(index, 1);
    connect(column.sliders, &LatentSliders::reassigned, this, &LatentsTab::show_plots);
    connect(column.sliders, &LatentSliders::moved, this, [this](int latent, float value) {
      edits_[latent] = value;
      show_pictures();
      show_sliders();
      replot_.start();
    });
  }
  grid->setRowStretch(1, 1);
  layout_->addWidget(blocks_, 4);
}

void LatentsTab::ask_about_patch() {
  follower_->follow(
      document(), {choice().serial()},
      [drawn = scene(), patch = choice().patch(),
       serial = choice().serial()](const Progress& progress) {
        const EncodedPatch encoded = encode_in(drawn, patch, progress);
        return Encoded{drawn, encoded, drawn.model().as<Encoder>().decode(encoded.code, patch),
                       serial};
      },
      [this](Encoded encoded) { receive(std::move(encoded)); });
}

void LatentsTab::receive(Encoded encoded) {
  const bool another = !encoded_ || encoded_->serial != encoded.serial;
  encoded_ = std::move(encoded);
  if (another) {
    edits_.clear();
    for (const Column& column : columns_)
      column.sliders->show_code(encoded_->patch.code.row(0), true);
  }
  const double share = share_explained(encoded_->patch.patch, encoded_->reconstruction);
  verdict_->set_text(
      tr("The latents explain %1% of the whitened patch.").arg(100 * share, 0, 'f', 1));
  show_all();
}

Matrix LatentsTab::edited_code() const {
  if (!encoded_) return {};
  Matrix code = encoded_->patch.code;
  for (const auto& [column, value] : edits_) code(0, column) = value;
  return code;
}

void LatentsTab::show_pictures() {
  if (!encoded_) return;
  decoding_.keep_up(
      [all = *encoded_,
       code = edits_.empty() ? Matrix() : edited_code()](const Progress& /*progress*/) {
        const Matrix& patch = all.patch.patch;
        const Matrix edited =
            code.empty() ? all.reconstruction : all.scene.model().as<Encoder>().decode(code, patch);
        return make_figure(reconstruction_mosaic(all.scene, patch, all.reconstruction, edited));
      },
      [this](FigurePtr figure) { pictures_->set_figure(std::move(figure)); });
  undo_->setEnabled(!edits_.empty());
}

void LatentsTab::show_sliders() {
  const Matrix code = edited_code();
  if (code.empty()) return;
  for (const Column& column : columns_) column.sliders->show_code(code.row(0), false);
}

void LatentsTab::show_plots() {
  const Matrix code = edited_code();
  if (code.empty()) return;
  for (const auto& [block, plot, sliders] : columns_) {
    plot->set_figure(make_figure(latents_plot(block, code, sliders->latents())));
  }
}

void LatentsTab::show_all() {
  show_pictures();
  show_sliders();
  show_plots();
}

}  // namespace patchscope
