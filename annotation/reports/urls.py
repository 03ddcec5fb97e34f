from django.urls import path

from annotation.reports import views
from annotation.reports.new_facts import views as new_facts

urlpatterns = [
    path("studies/<int:study_id>/report/", views.report_page, name="report"),
    path("studies/<int:study_id>/downloads/<str:name>", views.download, name="download"),
    # The judging pages' addresses register the converter.
    path("runs/<id:run_id>/new-facts/", new_facts.page, name="new_facts"),
    path("runs/<id:run_id>/new-facts/<str:name>", new_facts.download, name="new_facts_download"),
]
