#include "ui/export/wording_fields.h"

#include <QFormLayout>
#include <QLineEdit>

namespace patchscope {

WordingFields::WordingFields() {
  auto* content = new QWidget;
  form_ = new QFormLayout(content);
  form_->setContentsMargins({});
  form_->setVerticalSpacing(4);
  title_ = add_field(tr("Title"), {}, tr("None"));
  setWidget(content);
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
  offer({});
}

QLineEdit* WordingFields::add_field(const QString& label, const QString& text,
                                    const QString& if_empty) {
  auto* field = new QLineEdit(text);
  field->setObjectName(label);
  field->setPlaceholderText(if_empty);
  field->setClearButtonEnabled(true);
  field->setCursorPosition(0);
  form_->addRow(label, field);
  // Queued, so that the text has been noted first.
  connect(field, &QLineEdit::textChanged, this, &WordingFields::changed, Qt::QueuedConnection);
  return field;
}

void WordingFields::offer(const Wording& wording) {
  constexpr int kRowsInSight = 4;
  if (wording.titles != offered_.titles || wording.notes != offered_.notes) {
    offered_ = wording;
    while (form_->rowCount() > 1) form_->removeRow(1);
    for (const auto& [label, texts] :
         {std::pair(tr("Panel"), wording.titles), {tr("Note"), wording.notes}}) {
      for (const QString& text : texts) {
        QLineEdit* field =
            add_field(label, typed_.try_emplace(text, text).first->second, tr("Left out"));
        connect(field, &QLineEdit::textChanged, this,
                [this, text](const QString& own) { typed_[text] = own; });
      }
    }
  }
  setFixedHeight(std::min(form_->rowCount(), kRowsInSight) *
                 (title_->sizeHint().height() + form_->verticalSpacing()));
}

Rewording WordingFields::rewording() const {
  Rewording own{title_->text(), offered_};
  for (QStringList* texts : {&own.wording.titles, &own.wording.notes}) {
    for (QString& text : *texts) text = typed_.at(text);
  }
  return own;
}

}  // namespace patchscope

#include "moc_wording_fields.cpp"
