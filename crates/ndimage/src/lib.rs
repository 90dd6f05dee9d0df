//! numlane's filters, interpolation and morphology on images.

numlane_link::side_module!();
