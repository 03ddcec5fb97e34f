from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation.judging import members
from annotation.judging.models import Invitation, Member
from dsre_app.api.access import open_to
from dsre_app.api.base import Endpoints, PageQuery
from dsre_app.api.inputs import Input, UserField
from modeling.textfiles import printable


class Account(serializers.Serializer[User]):
    name = serializers.CharField(source="username")
    researcher = serializers.BooleanField(source="is_staff")


class MemberRow(serializers.ModelSerializer[Member]):
    user = serializers.CharField(source="user.username")

    class Meta:
        model = Member
        fields = ["user", "answered", "left_at"]


class NewMember(Input):
    user = UserField()


class InvitationRow(serializers.ModelSerializer[Invitation]):
    link = serializers.SerializerMethodField(help_text="It works once.")

    class Meta:
        model = Invitation
        fields = ["id", "link", "expires_at"]

    def get_link(self, invitation: Invitation) -> str:
        return reverse("join", [invitation.secret], request=self.context["request"])


class Users(Endpoints):
    @extend_schema(parameters=[PageQuery], responses=Account)
    def list(self, request: Request) -> Response:
        """List the active accounts"""
        return self.page_of(User.objects.filter(is_active=True).order_by("pk"), Account)

    @open_to("everyone")
    @extend_schema(responses=Account)
    @action(["get"], detail=False)
    def me(self, request: Request) -> Response:
        """Show whose token this is"""
        return Response(Account(self.user).data)


class Members(Endpoints):
    lookup_url_kwarg = "name"
    lookup_value_converter = "str"

    @extend_schema(parameters=[PageQuery], responses=MemberRow)
    def list(self, request: Request, study_id: int) -> Response:
        """List a study's annotators, with those who have left"""
        found = self.study(study_id).members.select_related("user").order_by("pk")
        return self.page_of(found, MemberRow)

    @extend_schema(request=NewMember, responses={201: MemberRow})
    def create(self, request: Request, study_id: int) -> Response:
        """Add an annotator, or bring one back"""
        member = members.add_member(self.study(study_id), NewMember.read(request.data)["user"])
        return Response(MemberRow(member).data, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, study_id: int, name: str) -> Response:
        """Remove an annotator

        Their answers stay, and the rest of their share goes to the others.
        """
        found = self.study(study_id).members
        members.remove_member(get_object_or_404(found, user__username=printable(name)))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Invitations(Endpoints):
    @extend_schema(parameters=[PageQuery], responses=InvitationRow)
    def list(self, request: Request, study_id: int) -> Response:
        """List the invitations that can still be used"""
        found = members.open_invitations().filter(study=self.study(study_id))
        return self.page_of(found, InvitationRow)

    @extend_schema(request=None, responses={201: InvitationRow})
    def create(self, request: Request, study_id: int) -> Response:
        """Make a link by which one person joins the study"""
        shown = InvitationRow(members.invite(self.study(study_id)), context={"request": request})
        return Response(shown.data, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, study_id: int, pk: int) -> Response:
        """Withdraw an invitation"""
        members.withdraw(get_object_or_404(members.open_invitations(), study=study_id, pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)
