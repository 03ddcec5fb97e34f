from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from annotation.judging.views import desk, discussion, home, invitations


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # A longer number overflows in SQLite's driver.


register_converter(IdConverter, "id")

urlpatterns = [
    path("", home.home, name="home"),
    path("join/<slug:secret>/", invitations.join, name="join"),
    path("studies/<id:study_id>/answers/", desk.own_answers, name="own_answers"),
    path("studies/<id:study_id>/desk/back/", desk.back, name="back"),
    path("studies/<id:study_id>/desk/<id:task_id>/back/", desk.back, name="back"),
    path("studies/<id:study_id>/desk/", desk.desk, name="desk"),
    path("studies/<id:study_id>/desk/<id:task_id>/", desk.answer, name="answer"),
    path("studies/<id:study_id>/inbox/", discussion.inbox, name="inbox"),
    path("studies/<id:study_id>/items/<id:task_id>/", discussion.thread, name="thread"),
    path("studies/<id:study_id>/items/<id:task_id>/<slug:action>/", discussion.act, name="act"),
    path("studies/<id:study_id>/sheets/", include("annotation.judging.sheet_urls")),
]
