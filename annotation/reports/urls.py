from django.urls import path

from annotation.reports import views

urlpatterns = [
    path("studies/<int:study_id>/report/", views.report_page, name="report"),
    path("studies/<int:study_id>/downloads/<str:name>", views.download, name="download"),
]
