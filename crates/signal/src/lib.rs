//! numlane's filters and peaks.

numlane_link::side_module!();
