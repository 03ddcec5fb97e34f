from django.urls import path

from annotation.judging.views import sheets

urlpatterns = [
    path("", sheets.page, name="sheets"),
    path("download/", sheets.download, name="sheet_download"),
    path("label-studio.xml", sheets.label_studio_config, name="label_studio_config"),
]
