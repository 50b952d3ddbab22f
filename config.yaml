# The study to run: demo, tatoeba, ted, thesis, or the path of your own .yaml file.
# Any other key here overrides that study's setting; docs/settings.md lists them.
study: demo
