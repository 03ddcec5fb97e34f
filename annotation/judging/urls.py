from django.urls import include, path

from annotation.judging.views import desk, discussion, home, invitations

urlpatterns = [
    path("", home.home, name="home"),
    path("join/<slug:secret>/", invitations.join, name="join"),
    path("studies/<int:study_id>/answers/", desk.own_answers, name="own_answers"),
    path("studies/<int:study_id>/desk/back/", desk.back, name="back"),
    path("studies/<int:study_id>/desk/<int:task_id>/back/", desk.back, name="back"),
    path("studies/<int:study_id>/desk/", desk.desk, name="desk"),
    path("studies/<int:study_id>/desk/<int:task_id>/", desk.answer, name="answer"),
    path("studies/<int:study_id>/inbox/", discussion.inbox, name="inbox"),
    path("studies/<int:study_id>/items/<int:task_id>/", discussion.thread, name="thread"),
    path("studies/<int:study_id>/items/<int:task_id>/<slug:action>/", discussion.act, name="act"),
    path("studies/<int:study_id>/sheets/", include("annotation.judging.sheet_urls")),
]
