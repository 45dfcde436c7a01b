#include "ui/pages/apply/restore_tab.h"

#include <QPainter>
#include <mutex>

#include "core/data/image_writer.h"
#include "core/data/options.h"
#include "core/models/image_model.h"
#include "ui/figures/style.h"
#include "ui/figures/views/photograph_views.h"
#include "ui/pages/data/control_column.h"
#include "ui/text.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {

/// The latest picture of an answer that a job is drawing.
struct RestoreTab::Forming {
  std::mutex mutex;
  QImage picture;
};

RestoreTab::RestoreTab(Workspace& workspace)
    : Page(workspace, tr("Restore")),
      photographs_(new QComboBox),
      form_(new OwnForm(restore_controls(false))),
      clear_(new QPushButton(tr("Clear Paint"))),
      restore_(new QPushButton(tr("Restore"))),
      save_(new QPushButton(tr("Save Result…"))),
      advice_(hint_label()),
      before_(new PixelCanvas),
      after_(new PixelCanvas),
      before_card_(new Card(tr("Before"), before_)),
      after_card_(new Card(tr("After"), after_)),
      pair_(new QHBoxLayout) {
  restoring_.set_threads(0);
  before_->setObjectName("before");
  before_->setAccessibleName(tr("The photograph before restoring"));
  after_->setAccessibleName(tr("The restored photograph"));
  after_->setFocusPolicy(Qt::NoFocus);
  after_->unsetCursor();
  after_card_->setObjectName("after");
  for (Card* card : {before_card_, after_card_}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pair_->addWidget(card, 1);
  }
  auto* views = new QVBoxLayout;
  views->addWidget(new JobBar(&loading_, tr("Reading the photograph")));
  views->addWidget(new JobBar(&restoring_, tr("Restoring")));
  views->addWidget(new JobBar(&saving_, tr("Saving")));
  views->addLayout(pair_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 8, 0, 0);
  layout->setSpacing(8);
  layout->addWidget(make_controls());
  layout->addLayout(views, 1);

  connect(&restoring_, &Job::progressed, this, [this] {
    const std::scoped_lock lock(forming_->mutex);
    if (!forming_->picture.isNull()) after_->set_picture(forming_->picture);
  });
  connect(before_, &PixelCanvas::touched, this, &RestoreTab::paint_at);
  connect(before_, &PixelCanvas::nudged, this,
          [this](const QPoint& step) { move_brush(brush_ + step); });
  connect(before_, &PixelCanvas::stamped, this, [this](bool erase) { paint_at(brush_, erase); });
}

QWidget* RestoreTab::make_controls() {
  auto* open = new QPushButton(tr("Open Photograph…"));
  photographs_->setAccessibleName(tr("Photograph"));
  photographs_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  photographs_->setToolTip(
      tooltip(tr("For a fair PSNR, open a photograph that the model has not seen.")));
  restore_->setObjectName("restore");
  restore_->setProperty("role", "primary");
  restore_->setEnabled(false);  // Until a photograph has been read.
  clear_->hide();

  connect(photographs_, &QComboBox::currentIndexChanged, this, &RestoreTab::load_subject);
  connect(open, &QPushButton::clicked, this, [this] {
    for (const std::filesystem::path& file : ask_for_data_files(*this)) {
      add_photograph(file);
      photographs_->setCurrentIndex(photographs_->count() - 1);
    }
  });
  connect(form_, &SettingsForm::edited, this, [this](const std::string& key) {
    clear_->setVisible(fills_in(form_->values()));
    if (key != "restore.brush" && key != "restore.stride" && key != "restore.effort")
      load_subject();
  });
  connect(clear_, &QPushButton::clicked, this, [this] {
    painted_.fill(Qt::transparent);
    show_painting();
  });
  connect(restore_, &QPushButton::clicked, this, &RestoreTab::start_restoring);
  connect(save_, &QPushButton::clicked, this, &RestoreTab::save);
  return control_column({photographs_, open, form_, clear_, advice_}, {save_, restore_});
}

void RestoreTab::add_photograph(const std::filesystem::path& file) {
  files_.push_back(file);
  photographs_->addItem(to_qt(file.filename().string()));
}

void RestoreTab::restart() {
  const bool whole_images = model()->offers<ImageModel>();
  const bool was_whole_images = std::exchange(whole_images_, whole_images);
  forget_result();
  advice_->setText(
      run().preprocess->log
          ? tr("This model was trained on logs. One trained without them denoises better.")
          : QString());
  restore_->setToolTip(
      tooltip(whole_images ? tr("Draw the painted pixels from the model, given all the others.")
                           : tr("Use the model of patches as a prior on the whole photograph.")));
  if (!files_.empty() && !whole_images && !was_whole_images) return;

  form_->declare(restore_controls(whole_images));
  clear_->setVisible(whole_images);
  downscale_ = whole_images ? DataOptions(run().settings()).downscale : 0;
  files_.clear();
  photographs_->clear();
  listing_.cancel();
  if (!whole_images) {
    for (const std::filesystem::path& file : list_files({})) add_photograph(file);
    return;
  }
  advice_->setText(
      tr("A field fills a hole with the texture that it has learned. To remove noise, "
         "use a model of patches."));
  listing_.start([run = run()](const Progress&) { return list_photographs(run); },
                 [this](const Paths& files) {
                   for (const std::filesystem::path& file : files) add_photograph(file);
                 });
}

void RestoreTab::forget_result() {
  restoring_.cancel();
  restored_ = nullptr;
  answers_ = 0;
  restore_->setText(whole_images_ ? tr("Fill In") : tr("Restore"));
  save_->setEnabled(false);
  after_->set_picture({});
  after_card_->set_note(tr("Press %1").arg(restore_->text()));
  before_card_->set_note(fills_in(form_->values()) ? tr("Paint out a region") : QString());
  if (!subject_ || subject_->shrunk_by == 1) return before_card_->set_title(tr("Before"));
  before_card_->set_title(tr("Before, at 1/%1 size").arg(subject_->shrunk_by));
}

void RestoreTab::load_subject() {
  subject_ = nullptr;
  restore_->setEnabled(false);
  forget_result();
  if (photographs_->currentIndex() < 0) return loading_.cancel();
  loading_.start(
      [file = files_[photographs_->currentIndex()], values = form_->values(),
       downscale = downscale_](const Progress&) {
        return std::make_shared<const Subject>(prepare_subject(file, values, downscale));
      },
      [this](const std::shared_ptr<const Subject>& subject) {
        subject_ = subject;
        painted_ = QImage(subject->picture.size(), QImage::Format_ARGB32_Premultiplied);
        painted_.fill(Qt::transparent);
        brush_ = painted_.rect().center();
        before_->set_box({});
        restore_->setEnabled(true);
        show_painting();
        arrange();
      });
}

void RestoreTab::resizeEvent(QResizeEvent* event) {
  Page::resizeEvent(event);
  arrange();
}

/// Side by side or one above the other, whichever shows the photograph larger.
void RestoreTab::arrange() {
  if (!subject_) return;
  const QSize room(width() - kControlColumnWidth, height());
  const QSize picture = subject_->picture.size();
  const int beside = picture.scaled(room.width() / 2, room.height(), Qt::KeepAspectRatio).width();
  const int above =
      picture.scaled(room.width(), room.height() / 2 - 40, Qt::KeepAspectRatio).width();
  pair_->setDirection(beside >= above ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

void RestoreTab::move_brush(const QPoint& pixel) {
  if (!subject_ || !fills_in(form_->values()) || !painted_.rect().contains(pixel)) return;
  brush_ = pixel;
  const int size = form_->values().integer("restore.brush");
  before_->set_box({brush_ - QPoint(size / 2, size / 2), QSize(size, size)});
}

void RestoreTab::paint_at(const QPoint& pixel, bool erase) {
  if (!subject_ || !fills_in(form_->values())) return;
  // The canvas reports points and not strokes, so points that follow quickly are joined.
  constexpr int kStrokeGapMs = 80;
  const bool joined = since_touch_.isValid() && since_touch_.elapsed() < kStrokeGapMs;
  {
    QPainter painter(&painted_);
    if (erase) painter.setCompositionMode(QPainter::CompositionMode_Clear);
    painter.setPen(QPen(Style{.dark = true}.highlight(), form_->values().number("restore.brush"),
                        Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(pixel);
    if (joined) painter.drawLine(brush_, pixel);
  }
  brush_ = pixel;
  show_painting();
  since_touch_.start();
}

void RestoreTab::show_painting() {
  if (!subject_) return;
  QImage picture = subject_->picture;
  QPainter(&picture).drawImage(0, 0, painted_);
  before_->set_picture(picture);
  forget_result();
}

void RestoreTab::start_restoring() {
  after_card_->set_note({});
  forming_ = std::make_shared<Forming>();
  restoring_.start(
      [subject = subject_, painted = painted_, run = document().shown_run(),
       values = form_->values(), seed = answers_, forming = forming_](const Progress& progress) {
        const auto watch = [&](QImage picture) {
          const std::scoped_lock lock(forming->mutex);
          forming->picture = std::move(picture);
        };
        return std::make_shared<const Restored>(
            restore_subject(*subject, painted, run, values, seed, watch, progress));
      },
      [this](const std::shared_ptr<const Restored>& restored) {
        restored_ = restored;
        after_->set_picture(restored->picture);
        before_card_->set_note(restored->before_note);
        after_card_->set_note(restored->after_note);
        save_->setEnabled(true);
        if (!whole_images_) return;
        ++answers_;
        restore_->setText(tr("Draw Another Answer"));
      });
}

void RestoreTab::save() {
  const auto restored = restored_;
  const WholeImage source{{}, subject_->original.full_scale, subject_->original.typed};
  const std::filesystem::path file = ask_where_to_save(
      *this, tr("Save the restored photograph"), "restored", source.typed > 0 ? "png" : "tif");
  if (file.empty()) return;
  saving_.start(
      [=](const Progress&) {
        write_image_like(file, restored->image, source);
        return true;
      },
      [](bool /*written*/) {});
}

}  // namespace patchscope
